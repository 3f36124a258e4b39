from typing import TYPE_CHECKING

import pandas as pd

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.encode import encode
from codevecs.io.spreadsheet import as_text
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    dataset = Dataset(pd.read_parquet(snakemake.input.programs), pd.read_parquet(snakemake.input.examples))
    encoded, broken = encode(dataset, snakemake.params.job["view"], snakemake.params.job["settings"])
    encoded.save(out["arrays"], out["vocabulary"])
    pd.DataFrame(broken, columns=["program", "reason"]).map(as_text).to_csv(out["problems"], index=False)
    print(f"{len(dataset.programs)} programs, {len(broken)} with problems; {len(encoded.vocabulary)} symbols")
