"""Parse a dataset's programs once, and encode them in the view that its task needs."""

from collections.abc import Iterator
from importlib import import_module

import numpy as np

from codevecs.datasets.dataset import Dataset, Options
from codevecs.datasets.encoded import Encoded
from codevecs.runtime.progress import progress
from codevecs.languages.tree import Tree, parse


def in_training(dataset: Dataset) -> np.ndarray:
    """1 for each program that a training example uses, and 0 for the rest."""
    training = dataset.examples[dataset.examples["split"] == "train"]
    used = training.filter(["program", "other"]).to_numpy()
    return np.isin(np.arange(len(dataset.programs)), used).astype(np.int64)


def encode(dataset: Dataset, view: str, settings: Options) -> tuple[Encoded, list[tuple[str, str]]]:
    """Also gives the id and the problem of each program that has one. They stay in the dataset."""
    broken = []

    def trees() -> Iterator[Tree]:
        with progress(len(dataset.programs), "programs") as bar:
            for key, code, language in dataset.programs[["id", "code", "language"]].itertuples(index=False):
                tree = parse(code, language)
                if tree.problem:
                    broken.append((key, tree.problem))
                bar.update()
                yield tree

    return import_module(f"codevecs.datasets.views.{view}").encode(dataset, trees(), settings), broken
