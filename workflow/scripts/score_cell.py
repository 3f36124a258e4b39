from typing import TYPE_CHECKING

from codevecs.runtime.job import job
from codevecs.runtime.machine import Machine

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    from codevecs.protocols.original import run_cell

    cell = {"embedding": snakemake.wildcards.embedding, "seed": int(snakemake.wildcards.seed), **snakemake.params.job}
    machine = Machine.of_job(snakemake.config, snakemake.threads, snakemake.output.record)
    run_cell(dict(snakemake.input.items()), cell, out, machine)
