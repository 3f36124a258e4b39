"""Judge a user's embeddings under `frozen`, without Snakemake and beside the scores that the package ships."""
