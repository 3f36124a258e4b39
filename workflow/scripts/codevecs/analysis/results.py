"""The part of a study's folder that one table, figure or report may read. Each file is read when it is first needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from codevecs.analysis.stored import ScoredRun, embedding_record, is_stale, score_run
from codevecs.errors import InputError
from codevecs.results.manifest import ORIGINAL, Manifest, RowEntry, RunEntry

# The columns that `Results.records` has even when it is empty.
RUN_COLUMNS = ["task", "dataset", "variant", "embedding", "seed", "metric", "score", "n_test"]
_TEXT_COLUMNS = ["dataset", "variant", "embedding", "baseline", "token", "neighbours", "flags"]


@dataclass(frozen=True, eq=False)
class Results:
    folder: Path
    manifest: Manifest
    # The runs that may be read. Those of the manifest's `gaps` are left out even if they are listed.
    runs: Sequence[RunEntry]
    # Where the other files that may be read are, by their names in a study's folder, such as `intervals.csv`.
    files: Mapping[str, Path] = field(default_factory=dict)
    # The runs that have been scored so far, by path. Results that share this score each run only once.
    scored: dict[str, ScoredRun] = field(default_factory=dict)

    @cached_property
    def records_of_all_protocols(self) -> pd.DataFrame:
        """A row for each run, with its names, its score, its `predictions` and the rest of its record."""
        gaps = set(self.manifest.gaps)
        records = [self._record(run) for run in self.runs if run.cell not in gaps]
        if not records:
            return pd.DataFrame(columns=[*RUN_COLUMNS, "protocol", "predictions"]).astype({"score": float})
        return pd.DataFrame(records)

    @cached_property
    def records(self) -> pd.DataFrame:
        """The rows of `records_of_all_protocols` that tables and figures show."""
        records = self.records_of_all_protocols
        return records[records["protocol"] == ORIGINAL]

    def scored_run(self, run: RunEntry) -> ScoredRun:
        if run.path not in self.scored:
            self.scored[run.path] = score_run(self.folder, self.manifest, run)
        return self.scored[run.path]

    def _record(self, run: RunEntry) -> dict[str, Any]:
        scored = self.scored_run(run)
        row = self.manifest.rows[run.row]
        # Studies share runs, so the names in a record may be another study's. The manifest's replace them.
        return scored.record | {
            "task": row.task,
            "dataset": row.dataset,
            "variant": row.variant,
            "protocol": row.protocol,
            "embedding": run.embedding,
            "seed": run.seed,
            "table": run.table,
            "metric": row.metric,
            "score": scored.score,
            "n_test": len(scored.predictions),
            "predictions": scored.predictions,
        }

    def records_of(self, row: RowEntry) -> pd.DataFrame:
        return self.records[(self.records["dataset"] == row.dataset) & (self.records["variant"] == row.variant)]

    @cached_property
    def embeddings(self) -> dict[str, dict[str, Any]]:
        """The record of each embedding that the study stores."""
        return {name: embedding_record(self.folder, self.manifest, name) for name in self.manifest.embeddings}

    def csv(self, name: str) -> pd.DataFrame | None:
        """One of `files`, or None if it may not be read, was never made or is not the one that the study asks for."""
        path = self.files.get(name)
        if path is None or not path.is_file() or is_stale(path, self.manifest):
            return None
        return read_csv(path)

    @property
    def rows(self) -> list[RowEntry]:
        """A row for each dataset, under the study's own settings."""
        return [row for row in self.manifest.rows.values() if not row.variant]

    @property
    def task_of(self) -> pd.Series:
        """The task of each dataset."""
        return pd.Series({row.dataset: row.task for row in self.rows}, dtype=str)

    def columns(self, table: int) -> list[str]:
        """The columns that the config puts in the table of that number, whether or not they ran."""
        return [name for name, column in self.manifest.columns.items() if table in column.tables]

    def that_ran(self, embeddings: Sequence[str]) -> list[str]:
        ran = set(self.records["embedding"])
        return [name for name in embeddings if name in ran]

    @property
    def pretrained(self) -> list[str]:
        """The columns of the main table that ran, less those whose vectors carry no meaning."""
        return [name for name in self.that_ran(self.columns(3)) if self.manifest.columns[name].pretrained]

    def title(self, embedding: str) -> str:
        """The title of a column or a control."""
        if embedding in self.manifest.columns:
            return self.manifest.columns[embedding].title
        return self.manifest.controls.get(embedding, embedding)

    def titles(self, embeddings: Sequence[str]) -> list[str]:
        return [self.title(name) for name in embeddings]

    def matrix(self, embeddings: Sequence[str], variant: str = "", statistic: str = "mean") -> pd.DataFrame:
        """The `mean` or the `std` of the scores over the seeds: (datasets, embeddings). NaN marks a gap."""
        records = self.records[self.records["variant"] == variant]
        values = records.groupby(["dataset", "embedding"])["score"].agg(statistic)
        return values.unstack().reindex(index=self.task_of.index, columns=embeddings).astype(float)


def read_csv(path: Path) -> pd.DataFrame:
    """One of a study's CSV files. Names such as "None" or "1.5" stay text."""
    try:
        frame = pd.read_csv(path, dtype=dict.fromkeys(_TEXT_COLUMNS, str), keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise InputError(f"{path} is damaged: it cannot be read as CSV. Delete it, or run its study again.") from error
    return frame.fillna({name: "" for name in _TEXT_COLUMNS if name in frame})
