from typing import TYPE_CHECKING

from codevecs.analysis.intervals import intervals
from codevecs.analysis.results import Results
from codevecs.planning.loading import load_study
from codevecs.runtime.job import job

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with job(snakemake.log[0], snakemake.output.items()) as out:
    results = Results(load_study(snakemake.config), dict(snakemake.input.items()))
    intervals(results).to_csv(out["table"], index=False, float_format="%.6g")
