"""The seeded split that readers share."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from codevecs.config.settings import Seed
from codevecs.datasets.dataset import SPLITS

SplitSeed = Annotated[Seed, Field(description="The seed of the split, and of any other random draw.")]


class Shares(NamedTuple):
    """The relative sizes of the splits, such as 8 : 1 : 1."""

    train: int
    validation: int
    test: int


def split_groups(groups: Sequence[Any] | pd.Series | pd.Index | np.ndarray, shares: Shares, seed: int) -> np.ndarray:
    """The split of each item, given its group. Whole groups are dealt out at random, whatever the items' order."""
    group_of_item, distinct = pd.factorize(pd.Series(groups), sort=True)
    ranks = np.random.default_rng(seed).permutation(len(distinct))
    cuts = np.cumsum(shares)[:-1] * len(distinct) // sum(shares)
    split_of_group = np.array(SPLITS)[np.searchsorted(cuts, ranks, side="right")]
    return split_of_group[group_of_item]
