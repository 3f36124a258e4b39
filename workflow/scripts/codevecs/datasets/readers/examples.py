"""Read a user's own examples. The steps are in `codevecs.datasets.own`."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import field_validator

from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.own.copies import fingerprint, grammar_for, independent_groups
from codevecs.datasets.own.labels import binary_labels, comment_labels
from codevecs.datasets.own.rows import Columns, checked, rows_of_folders, rows_of_table
from codevecs.datasets.pairs import SplitBy, pair_dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.errors import InputError

_BINARY_TASKS = ("clones", "logging", "defects")
_TASKS_THAT_NEED_A_TABLE = ("clones", "comments")


class Examples(Reader):
    """Your own examples: a table with named columns, or a folder for each label."""

    task: str
    """The task that the examples are for: any but `naming`. The labels of a task of your own are read as text."""
    path: Source
    """A CSV, TSV, JSON Lines or Parquet file, or a folder with a folder for each label."""
    columns: Columns = Columns()
    """Your name for each column, where it is not the same."""
    positive: str | bool | int | float | None = None
    """The label of a clone, a logged method or a buggy file, if the labels are not counts, true/false or yes/no."""
    language: Literal["java", "cpp"] = "java"
    """The language of the code. C is read as `cpp`."""
    seed: SplitSeed = 1
    split_by: SplitBy = "function"
    """What is dealt out to the splits, for clones that have no split of their own."""

    @field_validator("task")
    @classmethod
    def _is_not_naming(cls, task: str) -> str:
        if task == "naming":
            raise ValueError("this reader makes no examples for `naming`. Use the reader `method_names`.")
        return task

    def task_name(self) -> str:
        return self.task

    def read(self, files: Files) -> Dataset:
        path = files["path"]
        rows = checked(self._rows(path), path)
        rows["label"] = self._labels(rows, path)
        dataset = self._pairs(rows) if self.task == "clones" else self._single_programs(rows)
        grammars = [grammar_for(code, self.language) for code in dataset.programs["code"]]
        return replace(dataset, programs=dataset.programs.assign(language=grammars))

    def _rows(self, path: Path) -> pd.DataFrame:
        if not path.is_dir():
            return rows_of_table(path, self.columns, has_pairs=self.task == "clones")
        if self.task in _TASKS_THAT_NEED_A_TABLE:
            raise InputError(f"{path} is a folder, and the task {self.task} needs a table.")
        return rows_of_folders(path)

    def _labels(self, rows: pd.DataFrame, path: Path) -> pd.Series:
        if self.task == "comments":
            return comment_labels(rows)
        if self.task in _BINARY_TASKS:
            return binary_labels(rows, self.positive, path)
        return rows["label"].str.strip()

    def _single_programs(self, rows: pd.DataFrame) -> Dataset:
        rows = rows.assign(group=independent_groups(rows, self.language))
        if "split" not in rows:
            rows["split"] = split_groups(rows["group"], self._shares(), self.seed)
        return Dataset.of_programs(rows[["id", "code", "label", "group", "split"]], self.language, {"rows": len(rows)})

    def _shares(self) -> Shares:
        if self.task == "defects":
            # A regression has no epoch to choose, so it needs no validation set.
            return Shares(train=4, validation=0, test=1)
        return Shares(train=3, validation=1, test=1)

    def _pairs(self, rows: pd.DataFrame) -> Dataset:
        texts = pd.concat([rows["code"], rows["other_code"]]).unique()
        key_of_text = {text: fingerprint(text, self.language) for text in texts}
        code = {key: text for text, key in key_of_text.items()}
        pairs = rows[["label"]].assign(id1=rows["code"].map(key_of_text), id2=rows["other_code"].map(key_of_text))
        pairs = pairs.set_axis(rows["id"])
        facts = {"rows": len(rows)}
        if "split" not in rows:
            return pair_dataset(pairs, code, self.language, self.split_by, self.seed, facts)
        # A split by pair drops no row, so the user's own split can take its place row for row.
        dataset = pair_dataset(pairs, code, self.language, "pair", self.seed, facts)
        return replace(dataset, examples=dataset.examples.assign(split=rows["split"].to_numpy()))
