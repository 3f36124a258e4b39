"""What a reader returns: programs, and the examples that are made of them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from codevecs.errors import InputError

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Dataset:
    """Labelled examples, each in one split. A program is stored once, however many examples use it.

    Attributes:
        programs: The columns `id`, `code` and `language`.
        examples: The columns `id`, `program` (a row of `programs`), `label`, `split` and `group`. Examples of one
            group are not independent, so they are resampled together. A pair also has `other` and `other_group`,
            for its second program.
        facts: What the reader met and left out, for the dataset's record.
    """

    programs: pd.DataFrame
    examples: pd.DataFrame
    facts: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_programs(cls, rows: pd.DataFrame, language: str, facts: dict[str, Any]) -> "Dataset":
        """A dataset in which each example has its own program. `rows` has `code` beside the examples' columns."""
        rows = rows.reset_index(drop=True)
        programs = rows[["id", "code"]].assign(language=language)
        examples = rows.drop(columns="code").assign(program=rows.index)
        return cls(programs, examples, facts)

    def check(self, name: str) -> None:
        """Refuse a dataset that no model could be trained and tested on."""
        sizes = self.sizes()
        if not sizes["train"] or not sizes["test"]:
            raise InputError(f"The dataset {name} needs examples to train and to test on, and has {sizes}.")
        if self.examples.loc[self.examples["split"] == "train", "label"].nunique() < 2:
            raise InputError(f"All training examples of the dataset {name} have the same label.")

    def sizes(self) -> dict[str, int]:
        """The number of examples in each split."""
        return {split: int((self.examples["split"] == split).sum()) for split in SPLITS}


def programs_of(examples: pd.DataFrame, split: str) -> np.ndarray:
    """The programs of a split's examples, as rows of `Dataset.programs`: (examples, 1), or (examples, 2) for pairs."""
    return examples[examples["split"] == split].filter(["program", "other"]).to_numpy()


def in_training(dataset: Dataset) -> np.ndarray:
    """For each program, whether a training example uses it."""
    return np.isin(np.arange(len(dataset.programs)), programs_of(dataset.examples, "train"))
