"""One module for each form in which a model sees code. Each has `encode(dataset, trees, settings)`."""
