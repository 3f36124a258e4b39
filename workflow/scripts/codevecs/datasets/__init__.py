"""From sources to examples, and from examples to arrays."""
