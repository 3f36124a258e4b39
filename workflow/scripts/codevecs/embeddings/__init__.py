"""One module for each method. Each has `build(inputs, settings) -> Embedding`."""
