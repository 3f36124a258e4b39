"""The training loop, and the layers that several models share."""
