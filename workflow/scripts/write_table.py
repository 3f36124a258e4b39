from typing import TYPE_CHECKING

from codevecs.analysis.caveats import build_table, study_notes
from codevecs.analysis.results import Results
from codevecs.analysis.table import FORMATS
from codevecs.analysis.versus import versus
from codevecs.planning.loading import load_study
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    results = Results(load_study(snakemake.config).parts()[snakemake.wildcards.study], dict(snakemake.input.items()))
    embedding = snakemake.wildcards.get("embedding")
    table = versus(results, embedding) if embedding else build_table(snakemake.wildcards.table, results)
    table = table.with_notes(study_notes(results.study))
    for form, render in FORMATS.items():
        out[form].write_text(render(table), encoding="utf-8")
