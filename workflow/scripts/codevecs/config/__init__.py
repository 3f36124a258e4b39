"""Typed settings, and the registry that finds a component by its name in the config."""
