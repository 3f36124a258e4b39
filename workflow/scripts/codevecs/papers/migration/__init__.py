"""Work out the manifest of a study's folder that has none, as codevecs 0.2 wrote it.

The records of the runs and embeddings are the only source of settings, since a table in such a folder can be older or
newer than the cells beside it. The tables supply what no record holds: titles, the order of rows and columns, what was
skipped, and the notes. `manifest.py` puts the parts together.
"""
