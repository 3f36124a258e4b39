"""How a dataset and an embedding meet. One module for each protocol, and the controls, which use no embedding."""
