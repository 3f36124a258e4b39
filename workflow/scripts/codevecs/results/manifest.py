"""A study's manifest: all that its tables and report need to know about the config that made it.

Analysis reads this and the result files, and never the live config, so a stored folder can be analysed on its own.
"""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from codevecs.errors import InputError
from codevecs.results.records import FORMAT, read_record

MANIFEST = "manifest.json"
# The protocol of Tables 3 and 4.
ORIGINAL = "original"
# A control's name in `scores.csv` and in `cells/` starts with this.
CONTROL = "control_"
# The protocols that verdicts come from, and their file.
TUNED = "tuned"
FROZEN = "frozen"
VERDICTS = "verdicts.csv"
# The `paper` of a study that follows no paper, and runs under `frozen` alone.
PROBE = "probe"
# Gains are measured against the column of random vectors, and against this control.
BASELINE = "none"
TFIDF = "control_tfidf"


def baseline_for(embedding: str) -> str:
    """Under `frozen`, the name of the random tables that have an embedding's own keys, tokeniser and width."""
    return f"{embedding}@{BASELINE}"


class ColumnEntry(BaseModel):
    """An embedding."""

    title: str
    method: str
    settings: dict[str, Any]
    # The settings that differ from their defaults, each written as `epochs 5 (50)`.
    departures: list[str] = []
    # The numbers of the tables that show it. A column with none is shown among the controls.
    tables: list[int] = [3]
    # Whether it gets a table of its own: against the built-in columns or, with "tuned", of its verdicts.
    compare: bool | Literal["tuned"] = False
    # False for random and shuffled vectors.
    pretrained: bool = True
    # What its first stage learns from: "text", "structure", or "" if it was not trained here.
    context: str = ""


class RowEntry(BaseModel):
    """A dataset under one protocol and one variant's settings."""

    dataset: str
    # This is "" for the rows of Tables 3 and 4. Under another protocol than `original`, it is that protocol's name.
    variant: str = ""
    protocol: str = ORIGINAL
    title: str
    # This is "" in a folder from before readers were recorded.
    reader: str = ""
    task: str
    task_title: str
    metric: str
    metric_title: str
    # The task's settings, and those that differ from their defaults, each written as `epochs 5 (50)`.
    settings: dict[str, Any]
    departures: list[str] = []
    # The names of the task's settings that the variant changes.
    changes: list[str] = []
    # False for a variant that reads or splits the examples in another way, and so has another test set.
    shares_examples: bool = True
    embeddings: list[str]
    gives_verdicts: bool = False
    # The most training examples that its runs use, or 0 for all.
    labels: int = 0
    # Whether its runs draw nothing at random, so that one run of each table is all that there is to know.
    is_deterministic: bool = False

    @property
    def name(self) -> str:
        """Its folder under `cells/`, and its key in the manifest."""
        return f"{self.dataset}@{self.variant}" if self.variant else self.dataset

    @property
    def is_tuned_variant(self) -> bool:
        """Such a row runs with those of the verdicts, and only Table 5 reads it."""
        return self.protocol == TUNED and self.variant != TUNED and not self.labels


class RunEntry(BaseModel):
    """One training and test."""

    row: str
    # The name of a column, or of a control.
    embedding: str
    seed: int
    # In a cell of random tables, which of them it has, counting from 1.
    table: int = 0
    # Where its `.json` and `.parquet` are in the study's folder, without the suffix: `cells/oj/glove/seed1`.
    path: str
    # The key that its record must have. A run that was stored without a manifest has none.
    key: str | None = None

    @property
    def cell(self) -> str:
        return f"{self.row}/{self.embedding}"


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    # The paper whose tables the study builds.
    paper: str
    notes: dict[str, str] = {}
    seeds: list[int]
    skip: list[str] = []
    resamples: int = 2000
    # The limits on extraction that differ from their defaults.
    corpus_departures: list[str] = []
    columns: dict[str, ColumnEntry]
    # The title of each control, by its name in `scores.csv`.
    controls: dict[str, str] = {}
    rows: dict[str, RowEntry]
    # Every run of the study, finished or not, in the order of `scores.csv`.
    runs: list[RunEntry]
    # The columns whose vectors are in `embeddings/`, with the key that each one's record must have.
    embeddings: dict[str, str | None] = {}
    # In a partial study, the cells that are left out because a run is missing, each as `row/embedding`.
    gaps: list[str] = []
    # The key of every job of the study, by the job's name. A job that is not listed may not write to its folder.
    keys: dict[str, str] = {}

    def finished_runs(self) -> list[RunEntry]:
        """The runs of the cells that are no gaps."""
        gaps = set(self.gaps)
        return [run for run in self.runs if run.cell not in gaps]

    def has_verdicts(self) -> bool:
        """Whether any cell that verdicts come from has run."""
        return any(self.rows[run.row].gives_verdicts for run in self.finished_runs())

    def gaps_of(self, verdicts: bool) -> list[str]:
        """The gaps among the runs that verdicts come from, or among all the others."""
        rows = {name for name, row in self.rows.items() if row.gives_verdicts}
        return [gap for gap in self.gaps if (gap.partition("/")[0] in rows) == verdicts]


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        return Manifest.model_validate(read_record(path))
    except ValidationError as error:
        raise InputError(f"{path} is not a study's manifest: {error.errors()[0]['msg']}.") from error
