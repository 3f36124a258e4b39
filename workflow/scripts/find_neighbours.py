from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from codevecs.runtime.job import job
from codevecs.vectors.neighbours import neighbours
from codevecs.vectors.spelling import open_embedding

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    files = zip(snakemake.params.job["embeddings"], snakemake.input.vectors, snakemake.input.subwords, strict=True)
    rows = [
        (name, token, " ".join(nearest))
        for name, *paths in files
        for token, nearest in neighbours(open_embedding(*map(Path, paths)), snakemake.params.job["tokens"], 5).items()
    ]
    pd.DataFrame(rows, columns=["embedding", "token", "neighbours"]).to_csv(out["table"], index=False)
