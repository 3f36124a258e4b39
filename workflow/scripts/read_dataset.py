from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.errors import InputError
from codevecs.study.job import job
from codevecs.study.records import write_record

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    params, name = snakemake.params.job, snakemake.wildcards.dataset
    files = {key: Path(path) for key, path in params["files"].items()}
    for key, path in files.items():
        if not path.exists():
            raise InputError(f"config.datasets.{name}.{key}: {path} does not exist.")
    dataset = import_module(f"codevecs.datasets.readers.{params['reader']}").read(files, params["options"])
    dataset.check(name)
    dataset.programs.to_parquet(snakemake.output.programs)
    dataset.examples.to_parquet(snakemake.output.examples)
    record = {key: params[key] for key in ("reader", "options", "code")}
    write_record(snakemake.output.record, record | {"examples": dataset.sizes()} | dataset.facts)
