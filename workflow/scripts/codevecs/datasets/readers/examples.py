"""Read a user's own examples. The steps are in `codevecs.datasets.own`."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
from pydantic import field_validator

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.language_check import refuse_other_language
from codevecs.datasets.own.clones import clone_dataset
from codevecs.datasets.own.copies import independent_groups
from codevecs.datasets.own.labels import binary_labels, class_labels, with_comments
from codevecs.datasets.own.layouts import Layout
from codevecs.datasets.own.rows import checked
from codevecs.datasets.own.similarities import similarity_dataset
from codevecs.datasets.own.tables import Columns, TableReader
from codevecs.datasets.pairs import SplitBy
from codevecs.datasets.program_files import FileEncoding
from codevecs.datasets.rankings import retrieval_dataset, search_dataset
from codevecs.datasets.reader import BINARY_TASKS, UNTRAINED_TASKS, Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.datasets.stripping import queries_come_from_comments, without_comments, without_name
from codevecs.languages.registry import LanguageName, language_named

_TASKS_THAT_NEED_A_TABLE = ("clones", "comments", "similarity", "search", "name_search")


class Examples(Reader):
    """Your own examples, or a dataset as it is published: tables with named columns, or a folder for each label."""

    task: str
    """The task that the examples are for: any but `naming`. The labels of a task of your own are read as text."""
    path: Source
    """A table, or a folder that holds a table for each split, a table beside its programs, or a folder for each label.
    A table is a CSV, TSV, JSON, JSON Lines, Parquet or `.xlsx` file, plain or compressed."""
    programs: Source | None = None
    """Where the programs are that a table only names, if not in `path`: a folder, an archive, or a table of them."""
    columns: Columns = Columns()
    """Your name for each column, where it is not the same."""
    positive: str | bool | int | float | None = None
    """The label of a clone, a logged method or a buggy file, if the labels are not counts, true/false or yes/no."""
    language: LanguageName = "java"
    """The language of the code."""
    encoding: FileEncoding = UTF_8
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
        tables = TableReader(self.columns, self.task in ("clones", "similarity"), self.encoding)
        needs_table = self.task in _TASKS_THAT_NEED_A_TABLE or self.programs is not None
        layout = Layout(path, files.get("programs"), tables, self.language, needs_table)
        rows = checked(layout.rows(), path)
        if self.task == "similarity":
            # These are names or phrases, in no language.
            return similarity_dataset(rows, path, layout.left_out)
        rows = self._labelled(rows, path, layout.left_out)
        for column in rows.columns.intersection(["code", "other_code"]):
            refuse_other_language(rows[column].array, self.language, path)
        if self.task in UNTRAINED_TASKS:
            return self._rankings(rows, layout.left_out)
        if self.task == "clones":
            dataset = clone_dataset(rows, self.language, self.split_by, self.seed)
        else:
            dataset = self._single_programs(rows)
        grammars = list(map(language_named(self.language).for_row, dataset.programs["code"]))
        programs = dataset.programs.assign(language=grammars)
        return replace(dataset, programs=programs, left_out=[*layout.left_out, *dataset.left_out])

    def _labelled(self, rows: pd.DataFrame, path: Path, left_out: LeftOut) -> pd.DataFrame:
        if self.task == "comments":
            return with_comments(rows, path, left_out)
        if self.task in ("search", "name_search"):
            return rows.assign(label=rows["label"].str.strip())
        if self.task in BINARY_TASKS:
            return rows.assign(label=binary_labels(rows["label"], self.positive, path))
        return rows.assign(label=class_labels(rows["label"]))

    def _rankings(self, rows: pd.DataFrame, left_out: LeftOut) -> Dataset:
        rows = rows.astype({"code": str}).reset_index(drop=True)
        rows["language"] = list(map(language_named(self.language).for_row, rows["code"]))
        facts = {"rows": len(rows)}
        if self.task == "retrieval":
            return retrieval_dataset(rows, self.seed, facts, left_out)
        if self.task == "name_search":
            rows["code"] = list(map(without_name, rows["code"], rows["label"]))
        elif queries_come_from_comments(rows):
            rows["code"] = list(map(without_comments, rows["code"], rows["language"]))
            facts["comments_removed"] = True
        return search_dataset(rows, self.seed, facts, left_out)

    def _single_programs(self, rows: pd.DataFrame) -> Dataset:
        rows = rows.astype({"code": str})
        rows["group"] = independent_groups(rows, self.language)
        if "split" not in rows:
            rows["split"] = split_groups(rows["group"], self._shares(), self.seed)
        return Dataset.of_programs(rows[["id", "code", "label", "group", "split"]], self.language, {"rows": len(rows)})

    def _shares(self) -> Shares:
        if self.task == "defects":
            # A regression has no epoch to choose, so it needs no validation set.
            return Shares(train=4, validation=0, test=1)
        return Shares(train=3, validation=1, test=1)
