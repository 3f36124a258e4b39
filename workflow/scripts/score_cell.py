from typing import TYPE_CHECKING

from codevecs.study.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    from codevecs.tasks.cell import run_cell

    cell = {"embedding": snakemake.wildcards.embedding, "seed": int(snakemake.wildcards.seed), **snakemake.params.job}
    run_cell(dict(snakemake.input.items()), cell, dict(snakemake.output.items()), snakemake.config["device"])
