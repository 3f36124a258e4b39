"""The plain form of each fast computation: the oracles of the tests."""
