"""The steps of the protocol `tuned`."""
