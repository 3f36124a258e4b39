"""Read DeepCom's methods and comments."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np

from codevecs.config.settings import Limit, Source
from codevecs.datasets.comments import CommentedMethod, Duplicates, comment_dataset
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.rankings import search_dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import SplitSeed
from codevecs.errors import InputError
from codevecs.io.tables import read_table
from codevecs.languages.grammars import JAVA_MEMBER

# Training comes first, so that it keeps its copy of a method when duplicates are dropped.
_SPLIT_OF_FILE = {"train": "train", "valid": "validation", "test": "test"}


class DeepCom(Reader):
    """Java methods and their comments, in DeepCom's JSON Lines files (Hu et al. 2018)."""

    folder: Source
    """Holds JSON Lines files with `code` and `nl`."""
    seed: SplitSeed = 1
    duplicates: Duplicates = "keep"
    split: Literal["random", "files"] = "random"
    """`files` takes the split from train.json, valid.json and test.json. `random` pools all files, and draws one."""
    held_out: Limit = 0
    """The number of pairs that are drawn for validation, and for testing. 0 keeps them all."""
    task: Literal["comments", "search"] = "comments"
    """With `search`, each comment is to find its method. A method or a comment that has come before is dropped."""
    methods: Limit = 0
    """For `search`, the number of methods that are drawn. 0 takes all."""

    def task_name(self) -> str:
        return self.task

    def read(self, files: Files) -> Dataset:
        folder = files["folder"]
        candidates = []
        split_of_method = {}
        for path in self._paths(folder):
            file_name = path.relative_to(folder).as_posix()
            for line, code, comment in read_table(path, ["code", "nl"], optional=[])[["code", "nl"]].itertuples():
                key = f"{file_name}:{line}"
                candidates.append(CommentedMethod(key, code, comment, group=key))
                split_of_method[key] = _SPLIT_OF_FILE.get(path.stem)
        if self.task == "search":
            return self._search(comment_dataset(candidates, "drop", self.seed))
        dataset = comment_dataset(candidates, self.duplicates, self.seed)
        if self.split == "files":
            splits = dataset.examples["id"].map(split_of_method)
            dataset = replace(dataset, examples=dataset.examples.assign(split=splits))
        if self.held_out:
            dataset = self._draw_held_out(dataset)
        return dataset

    def _search(self, commented: Dataset) -> Dataset:
        rows = commented.programs.assign(label=commented.examples["label"]).drop_duplicates("label")
        drawn = rows.sample(frac=1, random_state=np.random.default_rng(self.seed)).iloc[: self.methods or None]
        return search_dataset(drawn, self.seed, commented.facts, commented.left_out)

    def _paths(self, folder: Path) -> list[Path]:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in (".json", ".jsonl"))
        if self.split == "random":
            return paths
        ordered = [path for stem in _SPLIT_OF_FILE for path in paths if path.stem == stem]
        if [path.stem for path in ordered] != list(_SPLIT_OF_FILE):
            raise InputError(
                f"With `split: files`, {folder} must hold one each of train.json, valid.json and test.json."
            )
        return ordered

    def _draw_held_out(self, dataset: Dataset) -> Dataset:
        """Cut the validation set and the test set down to `held_out` random examples each."""
        shuffled = dataset.examples.sample(frac=1, random_state=np.random.default_rng(self.seed))
        place_in_split = shuffled.groupby("split").cumcount()
        is_spare = (shuffled["split"] != "train") & (place_in_split >= self.held_out)
        kept = dataset.examples.assign(code=dataset.programs["code"]).drop(shuffled.index[is_spare])
        return Dataset.of_programs(kept, JAVA_MEMBER, dataset.facts, dataset.left_out)
