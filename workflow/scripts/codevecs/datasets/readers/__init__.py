"""One module for each format of source. Each has `read(files, options) -> Dataset`."""
