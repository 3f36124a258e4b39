"""One module for each metric. A run's key holds only its own metric's code, so a new metric retrains nothing."""
