from typing import TYPE_CHECKING

from codevecs.analysis.figures import save_figure
from codevecs.analysis.results import Results
from codevecs.planning.loading import load_study
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    results = Results(load_study(snakemake.config).parts()[snakemake.wildcards.study], dict(snakemake.input.items()))
    save_figure(snakemake.wildcards.figure, results, out.values())
