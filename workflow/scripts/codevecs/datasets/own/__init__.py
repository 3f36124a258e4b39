"""The steps by which the reader `examples` turns a user's own files into a dataset."""
