"""The steps of the protocol `frozen`."""
