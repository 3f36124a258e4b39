from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.leakage import leakage
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    files = zip(snakemake.params.job["datasets"], snakemake.input.programs, snakemake.input.examples, strict=True)
    datasets = ((name, Dataset(*map(pd.read_parquet, paths))) for name, *paths in files)
    leakage(datasets, Path(snakemake.input.text)).to_csv(out["table"], index=False, float_format="%.6g")
