"""Each network as a competent user would build it from PyTorch's standard layers."""
