"""The tables, findings and report of Ding, Li, Shang and Chen (2022)."""

from functools import partial
from pathlib import Path

from codevecs.papers.ding2022 import runs
from codevecs.papers.paper import Paper, Summary, every_run, no_run
from codevecs.results.manifest import VERDICTS

PUBLISHED = Path(__file__).with_name("published.csv")
TEMPLATE = Path(__file__).with_name("report.html.j2")
OWN_DATA_TEMPLATE = Path(__file__).with_name("own_data.html.j2")
# The report reads this table from its file, since making it resamples every run that verdicts come from.
TABLE5 = "tables/table5.csv"


def _comparison(column: str) -> Summary:
    return Summary(f"{__name__}.comparison:comparison", partial(runs.in_comparison_of, column), arguments=(column,))


PAPER = Paper(
    data={
        "scores": Summary(f"{__name__}.scores:scores", every_run),
        "intervals": Summary("codevecs.analysis.intervals:intervals"),
    },
    tables={
        "table2": Summary(f"{__name__}.tables:table2", no_run, reads_embeddings=True),
        "table3": Summary(f"{__name__}.tables:table3", runs.in_table3),
        "table4": Summary(f"{__name__}.tables:table4", runs.in_table4),
        "table5": Summary(f"{__name__}.findings:table5", runs.tests_a_finding),
        "published": Summary(f"{__name__}.published:published", runs.in_table3_or_4, package_files=(PUBLISHED,)),
        "gains": Summary(f"{__name__}.evidence:gains", runs.in_table3),
        "ranks": Summary(f"{__name__}.evidence:ranks", runs.in_table3),
        "controls": Summary(f"{__name__}.evidence:controls", runs.in_controls),
        "variants": Summary(f"{__name__}.evidence:variants", runs.in_variants),
        "leakage": Summary(f"{__name__}.evidence:leakage", no_run, reads_files=("leakage.csv",)),
        "inputs": Summary("codevecs.analysis.inputs:inputs", runs.in_table3_or_4, reads_embeddings=True),
    },
    figures={
        "gains": Summary(f"{__name__}.figures:gains", runs.in_table3, reads_files=("intervals.csv",)),
        "intervals": Summary(f"{__name__}.figures:intervals", runs.in_table3, reads_files=("intervals.csv",)),
        "ranks": Summary(f"{__name__}.figures:ranks", runs.in_table3),
        "curves": Summary(f"{__name__}.figures:curves", runs.in_table3),
        "coverage": Summary(f"{__name__}.figures:coverage", runs.in_table3),
        "time": Summary("codevecs.analysis.timing:time_per_stage", reads_embeddings=True),
    },
    report=Summary(
        f"{__name__}.report:body",
        reads_files=("intervals.csv", "neighbours.csv", TABLE5, VERDICTS),
        package_files=(TEMPLATE, OWN_DATA_TEMPLATE, PUBLISHED),
    ),
    comparison=_comparison,
)
