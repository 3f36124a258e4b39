from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.study.job import job
from codevecs.study.sources import download

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    source, out = snakemake.params.job["source"], Path(snakemake.output[0])
    if "generated" in source:
        from codevecs.sample.generate import generate

        generate(out, source["generated"])
    else:
        download(snakemake.wildcards.source, source, out)
