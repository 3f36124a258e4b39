"""What a reader returns, and the seeded splits that readers share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codevecs.errors import InputError

Files = Mapping[str, Path]
Options = Mapping[str, Any]
SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Dataset:
    """
    programs: `id`, `code`, `language`.
    examples: `id`, `program` (a row of `programs`), `label`, `split`, and `group`, the unit that is independent.
        A pair also has `other` and `other_group`.
    facts: what the reader met and left out, for the dataset's record.
    """

    programs: pd.DataFrame
    examples: pd.DataFrame
    facts: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_programs(cls, rows: pd.DataFrame, language: str, facts: dict[str, Any]) -> "Dataset":
        """One example for each row, which has `code` beside the example's columns."""
        rows = rows.reset_index(drop=True)
        programs = rows[["id", "code"]].assign(language=language)
        return cls(programs, rows.drop(columns="code").assign(program=rows.index), facts)

    def check(self, name: str) -> None:
        sizes = self.sizes()
        if not sizes["train"] or not sizes["test"]:
            raise InputError(f"The dataset {name} needs examples to train and to test on, and has {sizes}.")
        if self.examples.loc[self.examples["split"] == "train", "label"].nunique() < 2:
            raise InputError(f"All training examples of the dataset {name} have the same label.")

    def sizes(self) -> dict[str, int]:
        return {split: int((self.examples["split"] == split).sum()) for split in SPLITS}


def split_groups(groups: Sequence[Any] | pd.Series | np.ndarray, shares: Sequence[int], seed: int) -> np.ndarray:
    """The split of each item. The distinct groups are dealt out at random, in the given shares."""
    codes, distinct = pd.factorize(pd.Series(groups), sort=True)
    ranks = np.random.default_rng(seed).permutation(len(distinct))
    cuts = np.cumsum(shares)[:-1] * len(distinct) // sum(shares)
    return np.array(SPLITS)[np.searchsorted(cuts, ranks, side="right")][codes]
