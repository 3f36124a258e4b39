"""Baselines that use no embedding. Each module defines a `Control`."""
