"""One module for each task. Planning imports these, so they import their learners late."""
