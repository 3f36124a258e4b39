"""Read a dataset, and encode it in the view that its task needs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.reader import Reader, read_dataset
from codevecs.datasets.view import View, encode
from codevecs.io.spreadsheet import as_text
from codevecs.results.recipe import Configured, Input, Recipe
from codevecs.runtime.machine import Machine

PROGRAMS = "programs.parquet"
EXAMPLES = "examples.parquet"
ARRAYS = "arrays.npz"
VOCABULARY = "vocabulary.parquet"
PROBLEMS = "problems.csv"


@dataclass(frozen=True)
class ReadDataset(Recipe):
    kind = "datasets"

    reader: Configured[Reader]
    files: dict[str, Input]
    # For error messages only, so it is left out of the key.
    name: str = field(compare=False)

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        paths = {option: file.path for option, file in self.files.items()}
        dataset = read_dataset(self.name, self.reader.create(), paths)
        dataset.programs.to_parquet(out / PROGRAMS)
        dataset.examples.to_parquet(out / EXAMPLES)
        return {"examples": dataset.sizes(), **dataset.facts}


@dataclass(frozen=True)
class EncodeDataset(Recipe):
    kind = "encodings"

    view: Configured[View]
    programs: Input
    examples: Input

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        dataset = Dataset(pd.read_parquet(self.programs.path), pd.read_parquet(self.examples.path))
        encoded, problems = encode(dataset, self.view.create())
        encoded.save(out / ARRAYS, out / VOCABULARY)
        pd.DataFrame(problems, columns=["program", "reason"]).map(as_text).to_csv(out / PROBLEMS, index=False)
        return {"programs": len(dataset.programs), "problems": len(problems), "symbols": len(encoded.vocabulary)}
