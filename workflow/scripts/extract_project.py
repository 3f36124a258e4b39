from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.runtime.job import job
from codevecs.languages.extract import extract
from codevecs.languages.triples import Limits

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

# Worker processes may import this file again.
if __name__ == "__main__":
    with job(snakemake.log[0], snakemake.output.items()) as out:
        params = snakemake.params.job
        source = Path(params["files"]["project"])
        print(extract(source, out["folder"], Limits(**params["limits"]), snakemake.threads))
