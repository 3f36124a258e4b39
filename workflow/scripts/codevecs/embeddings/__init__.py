"""Embeddings: the methods that train or import a token table, and the code that those share."""
