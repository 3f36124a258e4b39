"""One module for each format of source. Each defines a `Reader`."""
