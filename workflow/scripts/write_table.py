from pathlib import Path
from typing import TYPE_CHECKING

from codevecs.analysis.caveats import build_table, study_notes
from codevecs.analysis.results import Results
from codevecs.analysis.table import FORMATS
from codevecs.study.config import load_study
from codevecs.study.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0]):
    results = Results(load_study(snakemake.config), dict(snakemake.input.items()))
    table = build_table(snakemake.wildcards.table, results).with_notes(study_notes(results.study))
    for form, render in FORMATS.items():
        Path(snakemake.output[form]).write_text(render(table), encoding="utf-8")
