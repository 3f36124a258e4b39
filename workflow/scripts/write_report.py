from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.analysis.report import report
from codevecs.analysis.results import Results
from codevecs.planning.loading import load_study
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    results = Results(load_study(snakemake.config), dict(snakemake.input.items()))
    figures = {Path(path).stem: Path(path) for path in snakemake.input.figures}
    out["page"].write_text(report(results, figures), encoding="utf-8")
