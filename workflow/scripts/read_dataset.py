from typing import TYPE_CHECKING

from codevecs.datasets.read import read_dataset
from codevecs.study.job import job
from codevecs.study.records import write_record

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    params, name = snakemake.params.job, snakemake.wildcards.dataset
    dataset = read_dataset(name, params)
    dataset.programs.to_parquet(snakemake.output.programs)
    dataset.examples.to_parquet(snakemake.output.examples)
    record = {key: params[key] for key in ("reader", "options", "code")}
    write_record(snakemake.output.record, record | {"examples": dataset.sizes()} | dataset.facts)
