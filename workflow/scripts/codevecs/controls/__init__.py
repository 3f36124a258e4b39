"""Baselines that use no embedding. Each has `run(data, task, seed) -> Outcome`."""
