"""The workflow's pieces, for use from Python. A fault in the input raises `InputError`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from codevecs.analysis.results import Results
from codevecs.analysis.verdicts import verdicts
from codevecs.config.encoding import UTF_8
from codevecs.config.settings import parse
from codevecs.config.study import DatasetEntry
from codevecs.datasets.reader import READERS
from codevecs.embeddings.in_memory import AnyVectors, column_of
from codevecs.embeddings.own import Location, Vectors, load_vectors
from codevecs.errors import InputError
from codevecs.languages.extract import Summary, extract
from codevecs.languages.limits import Limits
from codevecs.planning.describe import describe
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.protocols.tuned import Tuned
from codevecs.recipes.run import PREDICTIONS
from codevecs.recipes.sources import downloads_of
from codevecs.results.manifest import TUNED
from codevecs.results.store import Result
from codevecs.results.workspace import Workspace
from codevecs.runtime.machine import Machine
from codevecs.runtime.progress import progress

__all__ = [
    "CellResult",
    "InputError",
    "Limits",
    "Summary",
    "Vectors",
    "compare",
    "extract_contexts",
    "load_vectors",
    "score_cell",
]

# The name of the caller's dataset, and of their vectors, in the study that is planned for them.
_OWN = "own"


def extract_contexts(
    source: Location, out: Location, limits: Limits | None = None, jobs: int = 1, encoding: str = UTF_8
) -> Summary:
    """What `codevecs extract` does."""
    return extract(Path(source), Path(out), limits or Limits(), jobs, encoding)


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
    vectors: AnyVectors | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int = 1,
    gensim: bool = False,
    device: str = "auto",
) -> CellResult:
    """Train and test one model under the paper's protocol, as the workflow would.

    dataset: an entry of the config's `datasets`, whose files are local paths. Its `path` may also be a DataFrame.
    vectors: what `load_vectors` takes or returns, gensim's `KeyedVectors`, or a mapping from token to vector. None
        stands for random vectors.
    settings: of the dataset's task.
    """
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        config = _config(dataset, vectors, settings, gensim, workspace.root) | {"seeds": [seed], "device": device}
        plan = Plan(load_study(config), workspace)
        cell = plan.cells[f"{_OWN}/{_OWN}"]
        (run,) = plan.runs(cell)
        _make(run, device)
        of_dataset = plan.dataset(cell.row).record() | plan.encoding(cell.row).record()
        record = run.record() | {key: of_dataset[key] for key in ("examples", "left_out", "programs", "problems")}
        return CellResult(record["metric"], record["score"], pd.read_parquet(run.folder / PREDICTIONS), record)


def compare(
    dataset: Mapping[str, Any],
    vectors: AnyVectors,
    protocol: str = TUNED,
    seed: int = 1,
    *,
    settings: Mapping[str, Any] | None = None,
    tuning: Mapping[str, Any] | None = None,
    gensim: bool = False,
    device: str = "auto",
) -> pd.DataFrame:
    """Whether the vectors help on one dataset: its rows of verdicts.csv, against `none` and against TF-IDF.

    dataset, vectors, settings: as for `score_cell`.
    seed: the first of five seeds.
    tuning: the protocol's settings, as under `protocols` in a config.
    """
    if protocol != TUNED:
        raise InputError(f"protocol: only {TUNED!r} gives verdicts. `score_cell` gives a score under the paper's own.")
    with TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        config = _config(dataset, vectors, settings, gensim, workspace.root) | {"device": device}
        embedding = Plan(load_study(config), workspace).embedding(_OWN)
        _make(embedding, device)
        # No other column has to share the random tables here, so they can be as narrow as the vectors are.
        defaults = {"width": min(embedding.record()["dim"], Tuned().width), "seeds": list(range(seed, seed + 5))}
        plan = Plan(load_study(config | {"protocols": {TUNED: defaults | dict(tuning or {})}}), workspace)
        manifest = describe(plan)
        runs = [run for run in manifest.runs if manifest.rows[run.row].gives_verdicts]
        with progress(len(runs), "runs") as bar:
            for run in runs:
                _make(plan.results[run.path], device)
                plan.results[run.path].show()
                bar.update()
        lines = verdicts(Results(workspace.study(manifest.name), manifest, runs))
    return lines[lines["dataset"] == _OWN].reset_index(drop=True)


def _config(
    dataset: Mapping[str, Any],
    vectors: AnyVectors | None,
    settings: Mapping[str, Any] | None,
    gensim: bool,
    folder: Path,
) -> dict[str, Any]:
    """A study of one dataset and one column. What is given in memory is written to a file in `folder`."""
    given: dict[str, Any] = {key: str(value) if isinstance(value, Path) else value for key, value in dataset.items()}
    if isinstance(given.get("path"), pd.DataFrame):
        given["path"].to_json(folder / "examples.jsonl", orient="records", lines=True)
        given["path"] = str(folder / "examples.jsonl")
    entry = parse(DatasetEntry, given, "dataset")
    task = READERS.create(entry.reader, entry.own_settings, "dataset").task_name()
    return {
        "study": "cell",
        # No column trains on a corpus, so this one is never made.
        "sources": {"unused": {"generated": 0}},
        "corpus": {"projects": ["unused"]},
        "embeddings": {_OWN: {"method": "random"} if vectors is None else column_of(vectors, gensim, folder)},
        "datasets": {_OWN: given},
        "tasks": {task: settings or {}},
    }


def _make(result: Result, device: str) -> None:
    """Compute a result, after all that it is made from."""
    if result.stored():
        return
    for earlier in result.made_from():
        _make(earlier, device)
    for download in downloads_of(result):
        download.make()
    result.make(Machine(device))
