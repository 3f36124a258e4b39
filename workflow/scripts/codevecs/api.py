"""The workflow's pieces, for use from Python. A fault in the input raises `InputError`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from codevecs.config.settings import parse
from codevecs.config.study import DatasetEntry
from codevecs.datasets.reader import READERS
from codevecs.embeddings.own import Location, Vectors, column_for, load_vectors
from codevecs.errors import InputError
from codevecs.languages.extract import Summary, extract
from codevecs.languages.limits import Limits
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.recipes.run import PREDICTIONS
from codevecs.recipes.sources import downloads_of
from codevecs.results.workspace import Workspace
from codevecs.runtime.machine import Machine

__all__ = ["CellResult", "InputError", "Limits", "Summary", "Vectors", "extract_contexts", "load_vectors", "score_cell"]


def extract_contexts(source: Location, out: Location, limits: Limits | None = None, jobs: int = 1) -> Summary:
    """What `codevecs extract` does."""
    return extract(Path(source), Path(out), limits or Limits(), jobs)


@dataclass(frozen=True)
class CellResult:
    metric: str
    score: float  # In 0..100.
    predictions: pd.DataFrame  # A row for each test example.
    # What the workflow stores for a run: settings, coverage, history and versions. It also has the dataset's counts:
    # `examples` by split, `left_out` by reason, its `programs`, and the `problems` among them, which did not parse.
    record: dict[str, Any]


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

    dataset: an entry of the config's `datasets`, whose files are local paths. It may choose its `metric`.
    vectors: anything that `load_vectors` takes, or None for random vectors.
    settings: of the dataset's task.
    """
    given = {key: str(value) if isinstance(value, Path) else value for key, value in dataset.items()}
    entry = parse(DatasetEntry, given, "dataset")
    task = READERS.create(entry.reader, entry.own_settings, "dataset").task_name()
    config = {
        "study": "cell",
        # Neither column trains on a corpus, so this one is never made.
        "sources": {"unused": {"generated": 0}},
        "corpus": {"projects": ["unused"]},
        "embeddings": {"own": {"method": "random"} if vectors is None else column_for(vectors, gensim)},
        "datasets": {"own": given},
        "tasks": {task: settings or {}},
        "seeds": [seed],
        "device": device,
    }
    with TemporaryDirectory() as folder:
        plan = Plan(load_study(config), Workspace(Path(folder)))
        cell = plan.cells["own/own"]
        (run,) = plan.runs(cell)
        for result in plan.results.values():
            for download in downloads_of(result):
                download.make()
            result.make(Machine(device))
        of_dataset = plan.dataset(cell.row).record() | plan.encoding(cell.row).record()
        record = run.record() | {key: of_dataset[key] for key in ("examples", "left_out", "programs", "problems")}
        return CellResult(record["metric"], record["score"], pd.read_parquet(run.folder / PREDICTIONS), record)
