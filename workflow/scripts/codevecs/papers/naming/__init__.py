"""The tables, figures and report of the paper on method naming."""

from pathlib import Path

from codevecs.papers.paper import Paper, Summary, every_run, no_run
from codevecs.results.manifest import VERDICTS

PUBLISHED = Path(__file__).with_name("published.csv")
TEMPLATE = Path(__file__).with_name("section.html.j2")

PAPER = Paper(
    data={"scores": Summary(f"{__name__}.scores:scores", every_run)},
    tables={
        "table2": Summary(f"{__name__}.tables:table2"),
        "table3": Summary(f"{__name__}.tables:table3"),
        "table4": Summary(f"{__name__}.tables:table4"),
        "table6": Summary(f"{__name__}.tables:table6"),
        "table7": Summary(f"{__name__}.tables:table7"),
        "gains": Summary(f"{__name__}.tables:gains"),
        "correlations": Summary(f"{__name__}.tables:correlations", package_files=(PUBLISHED,)),
        "stability": Summary(f"{__name__}.tables:stability"),
        "language_models": Summary(f"{__name__}.tables:language_models", no_run, reads_embeddings=True),
        "inputs": Summary("codevecs.analysis.inputs:inputs"),
    },
    figures={
        "figure1": Summary(f"{__name__}.figures:figure1"),
        "figure2": Summary(f"{__name__}.figures:figure2"),
    },
    report=Summary(f"{__name__}.report:body", reads_files=(VERDICTS,), package_files=(TEMPLATE,)),
    is_section=True,
)
