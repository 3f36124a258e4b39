"""results/reference/: the packed results that the project publishes, merged from runs a unit at a time."""
