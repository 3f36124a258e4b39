"""A dataset as arrays of ids, which is the form in which it reaches a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codevecs.ragged import Ragged


@dataclass(frozen=True)
class Encoded:
    """What a view makes of a dataset.

    Attributes:
        examples: The dataset's examples. The column `program` is a row of the arrays.
        vocabulary: A row for each symbol, in the order of the ids. It has the lower-cased `token`, its commonest
            `spelling` (empty for a symbol that is not text), its `count` in training, and its `side`, such as `code`
            or `comment`. The side `code` comes first.
        arrays: The ids, under names that the view chooses. No row of ids is empty.
    """

    examples: pd.DataFrame
    vocabulary: pd.DataFrame
    arrays: dict[str, Ragged]

    def split(self, name: str) -> np.ndarray:
        """The positions of the examples in the split `train`, `validation` or `test`."""
        return np.flatnonzero(self.examples["split"] == name)

    def save(self, arrays: Path, vocabulary: Path) -> None:
        """Write the arrays and the vocabulary. The examples are already stored with the dataset."""
        parts: dict[str, Any] = {}
        for name, rows in self.arrays.items():
            parts[f"{name}.values"] = rows.values
            parts[f"{name}.offsets"] = rows.offsets
        np.savez(arrays, **parts)
        self.vocabulary.to_parquet(vocabulary)

    @classmethod
    def load(cls, files: Mapping[str, str | Path]) -> "Encoded":
        """Read the files that are listed under `examples`, `vocabulary` and `arrays`."""
        arrays = load_arrays(files["arrays"])
        return cls(pd.read_parquet(files["examples"]), pd.read_parquet(files["vocabulary"]), arrays)


def load_arrays(path: str | Path) -> dict[str, Ragged]:
    with np.load(path) as parts:
        names = {key.partition(".")[0] for key in parts}
        return {name: Ragged(parts[f"{name}.values"], parts[f"{name}.offsets"]) for name in names}
