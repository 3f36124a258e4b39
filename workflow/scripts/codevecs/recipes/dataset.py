"""Read a dataset, and encode it in the view that its task needs."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.leak_free import without_leaks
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
LEFT_OUT = "left_out.csv"


@dataclass(frozen=True)
class ReadDataset(Recipe):
    kind = "datasets"

    reader: Configured[Reader]
    files: dict[str, Input]
    # For error messages only, so it is left out of the key.
    name: str = field(compare=False)
    leak_free: bool = False

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        paths = {option: file.path for option, file in self.files.items()}
        dataset = read_dataset(self.name, self.reader.create(), paths)
        if self.leak_free:
            dataset = without_leaks(dataset)
            dataset.check(f"{self.name}, once its leaks are taken out,")
        dataset.programs.to_parquet(out / PROGRAMS)
        dataset.examples.to_parquet(out / EXAMPLES)
        _write_list(out / LEFT_OUT, dataset.left_out, ["input", "reason"])
        reasons = Counter(reason for _, reason in dataset.left_out)
        return {"examples": dataset.sizes(), **dataset.facts, "left_out": dict(reasons.most_common())}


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
        _write_list(out / PROBLEMS, problems, ["program", "reason"])
        return {"programs": len(dataset.programs), "problems": len(problems), "symbols": len(encoded.vocabulary)}


def _write_list(path: Path, rows: list[tuple[str, str]], columns: list[str]) -> None:
    pd.DataFrame(rows, columns=columns).map(as_text).to_csv(path, index=False)
