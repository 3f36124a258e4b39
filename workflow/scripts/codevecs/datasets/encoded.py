"""An encoded dataset: the files through which datasets reach the cells."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.ragged import Ragged

SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, STOP = range(len(SPECIALS))


@dataclass(frozen=True)
class Encoded:
    """
    examples: `id`, `program` (a row of the arrays), `label`, `split`, `group`, and what else the reader gives.
    vocabulary: `side` (code, then comment), `token`, `spelling` ("" for what is not text) and `count`, in id order.
    arrays: a row for each program. No row is empty.
    """

    examples: pd.DataFrame
    vocabulary: pd.DataFrame
    arrays: dict[str, Ragged]

    def split(self, name: str) -> np.ndarray:
        return np.flatnonzero(self.examples["split"] == name)

    def save(self, arrays: Path, vocabulary: Path) -> None:
        parts = {
            f"{name}.{part}": getattr(rows, part)
            for name, rows in self.arrays.items()
            for part in ("values", "offsets")
        }
        np.savez(arrays, **parts)
        self.vocabulary.to_parquet(vocabulary)

    @classmethod
    def load(cls, files: Mapping[str, str]) -> "Encoded":
        with np.load(files["arrays"]) as parts:
            names = {key.partition(".")[0] for key in parts}
            arrays = {name: Ragged(parts[f"{name}.values"], parts[f"{name}.offsets"]) for name in names}
        return cls(pd.read_parquet(files["examples"]), pd.read_parquet(files["vocabulary"]), arrays)
