import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out, out["text"].open("wb") as joined:
    for project in snakemake.input:
        with Path(project, "tokens.txt").open("rb") as tokens:
            shutil.copyfileobj(tokens, joined)
