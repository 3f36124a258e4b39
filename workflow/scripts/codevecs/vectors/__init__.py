"""Vector files, and the look-up of a vocabulary in them."""
