"""The files that are made from a study's runs, and what each of them reads.

Planning imports this module, so it imports nothing heavy. `writing.py` makes the files.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

from codevecs.papers import verdicts
from codevecs.papers.paper import Paper, Summary, paper_named
from codevecs.results.manifest import FROZEN, TUNED, VERDICTS, Manifest, RunEntry

REPORT = "report.html"
SECTION = "section.html"
_TABLE_SUFFIXES = ("md", "csv", "tex")
_FIGURE_SUFFIXES = ("pdf", "svg", "png")
_WRITER = f"{__package__}.writing"
_SHARED_TEMPLATES = Path(__file__).parents[1] / "analysis" / "templates"


class Kind(Enum):
    DATA = "data"
    TABLE = "table"
    FIGURE = "figure"
    REPORT = "report"


@dataclass(frozen=True)
class Output:
    """One table, figure, CSV file or report. Its files and those that it reads are relative to the study's folder."""

    name: str
    kind: Kind
    summary: Summary
    files: tuple[str, ...]
    # The tables that it shows, by name. The report makes each again, unless it reads the table's CSV file.
    shows: Mapping[str, Summary] = field(default_factory=dict)
    # The figures that it shows, by name. It reads each one's SVG file, and draws it again for phones.
    figures: Mapping[str, Summary] = field(default_factory=dict)
    # The other studies' sections that it includes.
    sections: tuple[str, ...] = ()
    # Without this it reads neither verdicts.csv nor the runs behind it, so that it does not have to wait for them.
    with_verdicts: bool = False

    @property
    def _summaries(self) -> tuple[Summary, ...]:
        return (self.summary, *self.shows.values(), *self.figures.values())

    def reads_run(self, manifest: Manifest, run: RunEntry) -> bool:
        if manifest.rows[run.row].gives_verdicts and not self.with_verdicts:
            return False
        return any(summary.reads_run(manifest, run) for summary in self._summaries)

    @property
    def reads_embeddings(self) -> bool:
        return any(summary.reads_embeddings for summary in self._summaries)

    @property
    def reads_files(self) -> tuple[str, ...]:
        data_files = dict.fromkeys(file for summary in self._summaries for file in summary.reads_files)
        if not self.with_verdicts:
            data_files.pop(VERDICTS, None)
        return (*data_files, *map(svg_of, self.figures), *self.sections)

    @property
    def modules(self) -> tuple[str, ...]:
        """The full names of the modules whose code makes it, together with all that they import."""
        return (_WRITER, *dict.fromkeys(summary.module for summary in self._summaries))

    @property
    def package_files(self) -> tuple[Path, ...]:
        """The templates and published scores that it reads. Like its modules, they ship with this package."""
        paths = [path for summary in self._summaries for path in summary.package_files]
        if self.kind is Kind.REPORT:
            paths += sorted(_SHARED_TEMPLATES.glob("*.j2"))
        return tuple(dict.fromkeys(paths))


def svg_of(figure: str) -> str:
    return f"figures/{figure}.svg"


def outputs_of(manifest: Manifest, sections: Sequence[str] = (), with_verdicts: bool = False) -> dict[str, Output]:
    """A study's outputs by name, each after those that it reads.

    `sections` are the files that its report includes from studies nested in it, such as `naming/section.html`.
    """
    paper = paper_named(manifest.paper)
    if with_verdicts:
        paper = replace(
            paper,
            data={**paper.data, **verdicts.DATA},
            tables={**verdicts.TABLES, **paper.tables},
            figures={**verdicts.FIGURES, **paper.figures},
        )
    outputs = [_output(name, Kind.DATA, summary, ["csv"]) for name, summary in paper.data.items()]
    for name, summary in paper.tables.items():
        outputs.append(_output(f"tables/{name}", Kind.TABLE, summary, _TABLE_SUFFIXES))
    outputs += _comparisons(paper, manifest)
    for name, summary in paper.figures.items():
        outputs.append(_output(f"figures/{name}", Kind.FIGURE, summary, _FIGURE_SUFFIXES))
    outputs.append(_report(paper, sections))
    return {one.name: replace(one, with_verdicts=with_verdicts or one.summary.of_verdicts) for one in outputs}


def _output(name: str, kind: Kind, summary: Summary, suffixes: Sequence[str]) -> Output:
    return Output(name, kind, summary, files=tuple(f"{name}.{suffix}" for suffix in suffixes))


def _comparisons(paper: Paper, manifest: Manifest) -> Iterator[Output]:
    for name, column in manifest.columns.items():
        comparison = verdicts.comparison if column.compare in (TUNED, FROZEN) else paper.comparison
        if comparison and column.compare and name in manifest.embeddings:
            yield _output(f"comparisons/{name}", Kind.TABLE, comparison(name), _TABLE_SUFFIXES)


def _report(paper: Paper, sections: Sequence[str]) -> Output:
    return Output(
        "report",
        Kind.REPORT,
        paper.report,
        files=(REPORT, SECTION) if paper.is_section else (REPORT,),
        shows={name: one for name, one in paper.tables.items() if f"tables/{name}.csv" not in paper.report.reads_files},
        figures=paper.figures,
        sections=tuple(sections),
    )
