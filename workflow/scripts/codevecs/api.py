"""The workflow's pieces, for use from Python. A fault in the input raises `InputError`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from codevecs.datasets.encode import encode
from codevecs.datasets.read import read_dataset
from codevecs.embeddings.own import Location, Vectors, column_for, import_vectors, load_vectors
from codevecs.errors import InputError
from codevecs.study import schema
from codevecs.planning.loading import load_study
from codevecs.runtime.machine import Machine
from codevecs.planning.plan import Plan
from codevecs.results.records import read_record
from codevecs.languages.extract import Summary, extract
from codevecs.languages.triples import Limits
from codevecs.protocols.original import run_cell

__all__ = ["CellResult", "InputError", "Limits", "Summary", "Vectors", "extract_contexts", "load_vectors", "score_cell"]

_CELL_FILES = {"examples": "examples.parquet", "arrays": "arrays.npz", "vocabulary": "vocabulary.parquet"}


def extract_contexts(source: Location, out: Location, limits: Limits | None = None, jobs: int = 1) -> Summary:
    """What `codevecs extract` does."""
    return extract(Path(source), Path(out), limits or Limits(), jobs)


@dataclass(frozen=True)
class CellResult:
    metric: str
    score: float  # in 0..100
    predictions: pd.DataFrame  # a row for each test example
    record: dict[str, Any]  # what the workflow stores for a cell: settings, coverage, history, versions


def score_cell(
    dataset: Mapping[str, Any],
    vectors: Location | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int = 1,
    gensim: bool = False,
    device: str = "auto",
) -> CellResult:
    """Train and test one model, as the workflow would.

    dataset: an entry of the config's `datasets`, whose files are local paths.
    vectors: anything that `load_vectors` takes, or None for random vectors.
    settings: of the dataset's task.
    """
    entry = {key: str(value) if isinstance(value, Path) else value for key, value in dataset.items()}
    schema.require_known(entry.get("reader"), schema.kinds("readers"), "dataset.reader")
    task = schema.kinds("readers")[entry["reader"]].get("task") or entry.get("task", "defects")
    config = {
        "study": "cell",
        "sources": {"unused": {"generated": 0}},
        "corpus": {"projects": ["unused"]},
        "embeddings": {"own": {"method": "random"} if vectors is None else column_for(vectors, gensim)},
        "datasets": {"own": entry},
        "tasks": {task: settings or {}},
        "device": device,
    }
    plan = Plan(load_study(config))
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = {key: str(folder / file) for key, file in _CELL_FILES.items()}
        if vectors is not None:
            files |= {key: str(path) for key, path in import_vectors(vectors, gensim, folder).items()}
        read, encoding = read_dataset("own", plan.dataset("own").params), plan.encoding("own").params
        read.examples.to_parquet(files["examples"])
        encode(read, encoding["view"], encoding["settings"])[0].save(Path(files["arrays"]), Path(files["vocabulary"]))
        out = {"record": folder / "cell.json", "predictions": folder / "cell.parquet"}
        run_cell(files, {**plan.cell("own", "own").params, "embedding": "own", "seed": seed}, out, Machine(device))
        record = read_record(out["record"])
        return CellResult(record["metric"], record["score"], pd.read_parquet(out["predictions"]), record)
