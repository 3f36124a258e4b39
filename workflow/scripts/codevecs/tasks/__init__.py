"""One module for each task. Each has `run(data, rows, settings, seed) -> Outcome`."""
