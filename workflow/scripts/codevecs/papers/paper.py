"""What a paper declares: its tables, its figures and its report, and the results that each is made from.

Planning reads these declarations, so a paper's `__init__.py` imports nothing heavy and names its functions as text.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from codevecs.results.manifest import ORIGINAL, Manifest, RunEntry

RunFilter = Callable[[Manifest, RunEntry], bool]


def every_run(manifest: Manifest, run: RunEntry) -> bool:
    return True


def no_run(manifest: Manifest, run: RunEntry) -> bool:
    return False


def original_run(manifest: Manifest, run: RunEntry) -> bool:
    """Whether a run follows the papers' own protocol, which is the one that their tables show."""
    return manifest.rows[run.row].protocol == ORIGINAL


@dataclass(frozen=True)
class Summary:
    """A table, a figure or a page that is made from a study's results."""

    # The function that makes it from an `analysis.results.Results`, as `module:function`.
    function: str
    # Picks the runs that it reads. Asking for one table trains only these.
    reads_run: RunFilter = original_run
    # Whether it reads the records in `embeddings/`.
    reads_embeddings: bool = False
    # The other files of the study's folder that it reads, such as `intervals.csv`.
    reads_files: tuple[str, ...] = ()
    # The files of this package that it reads and that are not code, such as a template or the published scores.
    package_files: tuple[Path, ...] = ()
    # What its function is given after the results, such as the name of the column to compare.
    arguments: tuple[str, ...] = ()
    # Whether it cannot be made without the runs that verdicts come from.
    of_verdicts: bool = False

    @property
    def module(self) -> str:
        return self.function.partition(":")[0]

    def load(self) -> Callable[..., Any]:
        module, _, name = self.function.partition(":")
        return getattr(import_module(module), name)


@dataclass(frozen=True)
class Paper:
    # The CSV files of the study's folder, such as `scores`. Each function gives a DataFrame.
    data: Mapping[str, Summary]
    # Each function gives an `analysis.table.Table`, for `tables/<name>.{md,csv,tex}`.
    tables: Mapping[str, Summary]
    # Each function gives a matplotlib Figure, or None if it has nothing to draw, for `figures/<name>.{pdf,svg,png}`.
    figures: Mapping[str, Summary]
    # Its function is also given an `analysis.page.Evidence`, with every table and figure, and gives the body as HTML.
    report: Summary
    # Whether the report's body is also written to `section.html`, for another study's report to include.
    is_section: bool = False
    # The table of one column against the built-in ones, given the column's name, if the paper has such a table.
    comparison: Callable[[str], Summary] | None = None


def paper_named(name: str) -> Paper:
    """The `PAPER` of the package of that name, beside this module."""
    return import_module(f"{__package__}.{name}").PAPER
