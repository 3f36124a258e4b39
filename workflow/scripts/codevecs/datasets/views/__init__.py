"""One module for each form in which a model sees code. Each defines a `View`."""
