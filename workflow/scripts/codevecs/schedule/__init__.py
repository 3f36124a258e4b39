"""Which jobs of a config still have to run, in which order, and what happens to its folders when they start."""
