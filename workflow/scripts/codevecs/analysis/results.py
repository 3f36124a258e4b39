"""A study's result files, read as they are needed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from codevecs.study import schema
from codevecs.planning.study import Row, Study
from codevecs.results.records import read_record

BASELINE = "none"
CONTROL_TITLES = {
    "control_trivial": "Trivial",
    "control_tfidf": "TF-IDF",
    "control_ids": "Ids only",
    "control_empty_blocks": "Empty blocks",
    "control_metrics": "PROMISE metrics",
}


def task_title(task: str) -> str:
    return schema.kinds("tasks")[task]["title"]


@dataclass
class Results:
    study: Study
    files: Mapping[str, Any]  # a job's inputs, by name

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Each cell's record, and the path of its `predictions`."""
        records = [read_record(path) for path in self.files["cells"]]
        frame = pd.DataFrame(records) if records else pd.DataFrame(columns=["dataset", "variant", "embedding", "score"])
        return frame.assign(predictions=list(self.files["predictions"]))

    @cached_property
    def embeddings(self) -> dict[str, dict[str, Any]]:
        return {Path(path).stem: read_record(path) for path in self.files["embeddings"]}

    def csv(self, name: str) -> pd.DataFrame:
        # Names such as "None" or "1.5" stay text.
        names = dict.fromkeys(["dataset", "variant", "embedding", "baseline", "token", "neighbours"], str)
        frame = pd.read_csv(self.files[name], dtype=names, keep_default_na=False, na_values=[""])
        return frame.fillna({key: "" for key in names if key in frame})

    @property
    def rows(self) -> list[Row]:
        """Those of Table 3."""
        return [row for row in self.study.rows.values() if not row.variant]

    @property
    def task_of(self) -> pd.Series:
        return pd.Series({row.dataset: row.task for row in self.rows})

    def columns(self, table: int) -> list[str]:
        return [name for name, column in self.study.columns.items() if table in column.tables]

    @property
    def pretrained(self) -> list[str]:
        """The columns of Table 3 that ran, less those that carry no meaning."""
        columns, ran = self.study.columns, set(self.cells["embedding"])
        return [name for name in self.columns(3) if name in ran and columns[name].method not in ("random", "shuffled")]

    def title(self, embedding: str) -> str:
        return CONTROL_TITLES.get(embedding) or self.study.columns[embedding].title

    def matrix(self, columns: list[str], variant: str = "") -> pd.DataFrame:
        """The mean score over seeds, with a row for each dataset. NaN where a cell was not run."""
        means = self.cells[self.cells["variant"] == variant].groupby(["dataset", "embedding"])["score"].mean()
        return means.unstack().reindex(index=self.task_of.index, columns=columns).astype(float)

    @cached_property
    def intervals(self) -> pd.DataFrame:
        """intervals.csv needs every cell, so a job that has only some computes those of its own."""
        from codevecs.analysis.intervals import intervals

        return self.csv("intervals") if "intervals" in self.files else intervals(self)

    def gains(self, baseline: str = BASELINE) -> pd.DataFrame:
        """The intervals of Table 3's rows against one baseline, by dataset and embedding."""
        chosen = self.intervals[(self.intervals["variant"] == "") & (self.intervals["baseline"] == baseline)]
        return chosen.set_index(["dataset", "embedding"])

    def pretrained_gains(self) -> pd.DataFrame:
        gains = self.gains()
        return gains[gains.index.isin(self.pretrained, level="embedding")]
