"""What a reader returns: programs, and the examples that are made of them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from codevecs.errors import InputError

SPLITS = ("train", "validation", "test")
# The `language` of a program that is no code, such as a query or a name.
WORDS = "text"
_LABELS_SHOWN = 8

# The inputs that a reader skipped or dropped, other than by its stated sampling and filters: what each is, and why.
# The reasons are counted, so a reason is the same words for every input that it applies to.
LeftOut = list[tuple[str, str]]


@dataclass(frozen=True)
class Dataset:
    """Labelled examples, each in one split. A program is stored once, however many examples use it.

    Attributes:
        programs: The columns `id`, `code` and `language`.
        examples: The columns `id`, `program` (a row of `programs`), `label`, `split` and `group`. Examples of one
            group are not independent, so they are resampled together. A pair also has `other` and `other_group`,
            for its second program.
        facts: What the reader met, for the dataset's record.
        left_out: What it could not use, and why.
    """

    programs: pd.DataFrame
    examples: pd.DataFrame
    facts: dict[str, Any] = field(default_factory=dict)
    left_out: LeftOut = field(default_factory=list)

    @classmethod
    def of_programs(
        cls, rows: pd.DataFrame, language: str, facts: dict[str, Any], left_out: LeftOut | None = None
    ) -> "Dataset":
        """A dataset in which each example has its own program. `rows` has `code` beside the examples' columns."""
        rows = rows.reset_index(drop=True)
        programs = rows[["id", "code"]].assign(language=language)
        examples = rows.drop(columns="code").assign(program=rows.index)
        return cls(programs, examples, facts, left_out or [])

    def check(self, name: str) -> None:
        """Refuse a dataset that no model could be trained and tested on."""
        sizes = self.sizes()
        if not sizes["train"] or not sizes["test"]:
            raise InputError(f"The dataset {name} needs examples to train and to test on, and has {sizes}.")
        if self.examples.loc[self.examples["split"] == "train", "label"].nunique() < 2:
            raise InputError(
                f"All {sizes['train']:,} training examples of the dataset {name} have the same label, so there is "
                "nothing to learn. If the labels come from a project's logging, check that some of its methods call "
                "`info`, `warn` or the like on a logger."
            )

    def check_untrained(self, name: str) -> None:
        """For a task in which nothing is trained: refuse a test set in which there is nothing to tell apart."""
        if self.examples.loc[self.examples["split"] == "test", "label"].nunique() < 2:
            raise InputError(f"The dataset {name} needs a test set with at least two labels, and has {self.sizes()}.")

    def check_classes(self, name: str) -> None:
        """For labels that are classes: refuse a test set on which a score would say nothing about the model."""
        training = self.examples.loc[self.examples["split"] == "train", "label"]
        test = self.examples.loc[self.examples["split"] == "test", "label"]
        unseen = test[~test.isin(training)]
        if len(unseen) >= len(test) / 2:
            raise InputError(
                f"{len(unseen)} of the {len(test)} test examples of the dataset {name} have a label that training "
                f"lacks, so no model can predict them: {some_labels(unseen)}. Training has {some_labels(training)}. "
                "Check the column of the labels, and that the splits share their classes."
            )
        if test.nunique() < 2:
            raise InputError(
                f"All {len(test)} test examples of the dataset {name} have the label {some_labels(test)}, so no score "
                "can show whether a model tells the classes apart. Give it a test set with at least two."
            )

    def sizes(self) -> dict[str, int]:
        """The number of examples in each split."""
        return {split: int((self.examples["split"] == split).sum()) for split in SPLITS}


def some_labels(labels: pd.Series) -> str:
    """The commonest labels, for an error message."""
    distinct = labels.value_counts().index.tolist()
    shown = ", ".join(f"{label!r:.40}" for label in distinct[:_LABELS_SHOWN])
    return f"{shown} and {len(distinct) - _LABELS_SHOWN} more" if len(distinct) > _LABELS_SHOWN else shown


def programs_of(examples: pd.DataFrame, split: str) -> np.ndarray:
    """The programs of a split's examples, as rows of `Dataset.programs`: (examples, 1), or (examples, 2) for pairs."""
    return examples[examples["split"] == split].filter(["program", "other"]).to_numpy()


def in_training(dataset: Dataset) -> np.ndarray:
    """For each program, whether a training example uses it."""
    return np.isin(np.arange(len(dataset.programs)), programs_of(dataset.examples, "train"))
