"""Evidence that needs more than the runs' predictions: leakage, and each embedding's nearest neighbours."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.leakage import leakage
from codevecs.io.spreadsheet import as_text
from codevecs.results.recipe import Input, Recipe
from codevecs.runtime.machine import Machine
from codevecs.vectors.neighbours import neighbours
from codevecs.vectors.spelling import open_embedding

TABLE = "table.csv"
_NEIGHBOURS = 5


@dataclass(frozen=True)
class MeasureLeakage(Recipe):
    kind = "evidence"

    datasets: list[str]
    programs: list[Input]
    examples: list[Input]
    corpus: Input | None

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        # A generator, so that only one dataset is in memory at a time.
        datasets = (
            (name, Dataset(pd.read_parquet(programs.path), pd.read_parquet(examples.path)))
            for name, programs, examples in zip(self.datasets, self.programs, self.examples, strict=True)
        )
        leakage(datasets, self.corpus.path if self.corpus else None).to_csv(
            out / TABLE, index=False, float_format="%.6g"
        )
        return {}


@dataclass(frozen=True)
class FindNeighbours(Recipe):
    kind = "evidence"

    embeddings: list[str]
    vectors: list[Input]
    subwords: list[Input]
    tokens: list[str]

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        rows = []
        for name, vectors, subwords in zip(self.embeddings, self.vectors, self.subwords, strict=True):
            found = neighbours(open_embedding(vectors.path, subwords.path), self.tokens, _NEIGHBOURS)
            rows += [(name, as_text(token), as_text(" ".join(nearest))) for token, nearest in found.items()]
        pd.DataFrame(rows, columns=["embedding", "token", "neighbours"]).to_csv(out / TABLE, index=False)
        return {}
