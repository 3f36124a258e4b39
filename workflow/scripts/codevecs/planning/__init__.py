"""From a config to its studies, and from a study to its jobs."""
