"""Make a dataset of clone pairs, and split it."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.reader import Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups

SplitBy = Literal["pair", "function"]

_SHARES_OF_PAIRS = Shares(train=3, validation=1, test=1)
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


def pair_dataset(
    pairs: pd.DataFrame, code: Mapping[Any, str], language: str, split_by: SplitBy, seed: int, facts: dict[str, Any]
) -> Dataset:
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
    if split_by == "pair":
        examples["split"] = split_groups(pairs.index, _SHARES_OF_PAIRS, seed)
    else:
        split_of_program = split_groups(programs["code"], _SHARES_OF_FUNCTIONS, seed)
        examples["split"] = split_of_program[first]
        examples = examples[split_of_program[first] == split_of_program[second]]
    return Dataset(programs, examples.reset_index(drop=True), facts)
