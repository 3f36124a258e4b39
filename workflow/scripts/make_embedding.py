from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.embeddings.method import Inputs, make_embedding
from codevecs.runtime.job import job
from codevecs.runtime.machine import Machine

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    params = snakemake.params.job
    named = {key: value for key, value in snakemake.input.items() if key not in ("sources", "projects")}
    inputs = Inputs(
        files={key: Path(value) for key, value in (named | params["files"]).items()},
        projects=[Path(project) for project in snakemake.input.get("projects", [])],
        machine=Machine.of_job(snakemake.config, snakemake.threads, snakemake.output.record),
    )
    make_embedding(params["method"], inputs, params["settings"], out, params["code"])
