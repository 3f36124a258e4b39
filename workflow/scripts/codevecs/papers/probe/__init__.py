"""The tables and the report of a study that follows no paper, and runs under `frozen` alone."""

from codevecs.papers.paper import Paper, Summary, every_run, no_run
from codevecs.results.manifest import VERDICTS

PAPER = Paper(
    data={"scores": Summary(f"{__name__}.scores:scores", every_run, of_verdicts=True)},
    tables={
        "scores": Summary(f"{__name__}.scores:table", every_run, of_verdicts=True),
        "inputs": Summary("codevecs.analysis.inputs:inputs", every_run, of_verdicts=True),
    },
    figures={},
    report=Summary("codevecs.analysis.verdict_page:body", no_run, reads_files=(VERDICTS,), of_verdicts=True),
)
