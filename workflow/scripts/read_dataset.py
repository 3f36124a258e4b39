from typing import TYPE_CHECKING

from codevecs.datasets.read import read_dataset
from codevecs.runtime.job import job
from codevecs.results.records import write_record

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    params, name = snakemake.params.job, snakemake.wildcards.dataset
    dataset = read_dataset(name, params)
    dataset.programs.to_parquet(out["programs"])
    dataset.examples.to_parquet(out["examples"])
    record = {key: params[key] for key in ("reader", "options", "code")}
    write_record(out["record"], record | {"examples": dataset.sizes()} | dataset.facts)
