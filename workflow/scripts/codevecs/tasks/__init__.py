"""One module for each task. Each has `run(trial) -> Outcome`."""
