"""Make a dataset of clone pairs, and split it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.reader import Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups

SplitBy = Literal["pair", "function"]

SHARES_OF_PAIRS = Shares(train=3, validation=1, test=1)
# Only the pairs within one split survive, so these shares of the functions leave about 3 : 1 : 1 of the pairs.
_SHARES_OF_FUNCTIONS = Shares(train=7, validation=4, test=4)


class PairReader(Reader):
    """The options of a reader whose pairs are listed in one of ASTNN's files."""

    for_task = "clones"

    pairs: Source
    """ASTNN's pickled table of the pairs: two ids and a label."""
    seed: SplitSeed = 1
    split_by: SplitBy = "pair"
    """What is dealt out to the splits. `function` keeps each function in one split, and drops the pairs across two."""


def pair_dataset(pairs: pd.DataFrame, code: Mapping[Any, str], language: str, facts: dict[str, Any]) -> Dataset:
    """`pairs` has `id1` and `id2`, which are keys of `code`, `label`, and any more columns. Its index gives the ids."""
    program_rows, keys = pd.factorize(pd.concat([pairs["id1"], pairs["id2"]]), sort=True)
    first, second = program_rows.reshape(2, -1)
    programs = pd.DataFrame({"id": keys.astype(str), "code": [code[key] for key in keys], "language": language})
    examples = pairs.drop(columns=["id1", "id2"]).assign(
        id=pairs.index.astype(str),
        program=first,
        other=second,
        group=pairs["id1"].astype(str),
        other_group=pairs["id2"].astype(str),
    )
    return Dataset(programs, examples.reset_index(drop=True), facts)


def split_pairs(dataset: Dataset, split_by: SplitBy, seed: int, functions: pd.Series | None = None) -> Dataset:
    """Draw a split. `functions` says which programs count as one function, and by default those are equal texts."""
    examples = dataset.examples
    if split_by == "pair":
        splits = split_groups(examples.index, SHARES_OF_PAIRS, seed)
        return replace(dataset, examples=examples.assign(split=splits))
    if functions is None:
        functions = dataset.programs["code"]
    split_of_program = split_groups(functions, _SHARES_OF_FUNCTIONS, seed)
    first = split_of_program[examples["program"]]
    second = split_of_program[examples["other"]]
    return without_pairs(replace(dataset, examples=examples.assign(split=first)), first != second)


def without_pairs(dataset: Dataset, is_dropped: np.ndarray) -> Dataset:
    """Drop the pairs that would put a function on two sides of the split."""
    reason = "it would put a function in two splits"
    dropped = [(f"pair {key}", reason) for key in dataset.examples["id"][is_dropped]]
    examples = dataset.examples[~is_dropped].reset_index(drop=True)
    return replace(dataset, examples=examples, left_out=[*dataset.left_out, *dropped])
