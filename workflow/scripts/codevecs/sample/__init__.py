"""Generated stand-ins for the real sources, in their formats."""
