"""Baselines that use no embedding. Each has `run(trial) -> Outcome`."""
