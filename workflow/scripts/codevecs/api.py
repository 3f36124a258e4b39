"""The workflow's pieces, for use from Python. A fault in the input raises `InputError`."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from codevecs.analysis.results import Results
from codevecs.analysis.stored import read_predictions
from codevecs.analysis.verdicts import verdicts
from codevecs.config.encoding import UTF_8
from codevecs.config.settings import parse
from codevecs.config.study import DatasetEntry
from codevecs.datasets.reader import READERS
from codevecs.embeddings.in_memory import AnyVectors, column_of
from codevecs.embeddings.own import Location, Vectors, load_vectors
from codevecs.errors import InputError
from codevecs.judging.judge import Judge
from codevecs.languages.extract import Summary, extract
from codevecs.languages.limits import Limits
from codevecs.planning.describe import describe
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.planning.protocol_rows import seeds_from
from codevecs.protocols.tuned import Tuned
from codevecs.recipes.making import make_with_inputs
from codevecs.recipes.run import PREDICTIONS
from codevecs.results.manifest import BASELINE, FROZEN, PROBE, TUNED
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

    An encoder, and a task that the paper has no model for, are scored under `frozen`, with all labels.

    dataset: an entry of the config's `datasets`, whose files are local paths. Its `path` may also be a DataFrame.
    vectors: what `load_vectors` takes or returns, gensim's `KeyedVectors`, a mapping from token to vector, a model as
        `encoder:ID`, or any object with `encode(list[str])`. None stands for random vectors.
    settings: of the dataset's task.
    """
    with _study(dataset, vectors, settings, gensim) as (config, workspace):
        plan = Plan(load_study(config | {"seeds": [seed], "device": device}), workspace)
        # Under `frozen`, random vectors are the protocol's own.
        names = [f"{_OWN}/{_OWN}", f"{_OWN}@{FROZEN}/{_OWN}", f"{_OWN}@{FROZEN}/{BASELINE}"]
        cell = next(plan.cells[name] for name in names if name in plan.cells)
        run = plan.runs(cell)[0]
        make_with_inputs(run, Machine(device))
        of_dataset = plan.dataset(cell.row).record() | plan.encoding(cell.row).record()
        record = run.record() | {key: of_dataset[key] for key in ("examples", "left_out", "programs", "problems")}
        return CellResult(record["metric"], record["score"], read_predictions(run.folder / PREDICTIONS), record)


def compare(
    dataset: Mapping[str, Any],
    vectors: AnyVectors,
    protocol: str = FROZEN,
    seed: int = 1,
    *,
    settings: Mapping[str, Any] | None = None,
    tuning: Mapping[str, Any] | None = None,
    gensim: bool = False,
    device: str = "auto",
) -> pd.DataFrame:
    """Whether the vectors help on one dataset: its rows of verdicts.csv, against `none` and against TF-IDF.

    dataset, vectors, settings: as for `score_cell`.
    protocol: `frozen` takes the vectors as they are, and `tuned` trains the task's model from a table.
    seed: the first of five seeds.
    tuning: the protocol's settings, as under `protocols` in a config.
    """
    if protocol not in (FROZEN, TUNED):
        raise InputError(
            f"protocol: only {FROZEN!r} and {TUNED!r} give verdicts. `score_cell` gives a score under the paper's own."
        )
    if vectors is None:
        raise InputError("vectors: there are none to judge. Random vectors are the baseline of every verdict.")
    entry = {"seeds": seeds_from(seed)} | dict(tuning or {})
    with _study(dataset, vectors, settings, gensim) as (config, workspace):
        config |= {"device": device}
        if protocol == FROZEN:
            plan = Plan(load_study(config | {"paper": PROBE, "protocols": {FROZEN: entry}}), workspace)
            results = Judge(plan, [_OWN]).results()
        else:
            results = _tuned_results(config, entry, workspace)
        lines = verdicts(results)
    return lines[lines["dataset"] == _OWN].reset_index(drop=True)


def _tuned_results(config: dict[str, Any], entry: dict[str, Any], workspace: Workspace) -> Results:
    plan = Plan(load_study(config), workspace)
    if f"{_OWN}@{TUNED}/{_OWN}" not in plan.cells:
        raise InputError(f"protocol: {TUNED!r} needs a token table, and a task that has a model. Use {FROZEN!r}.")
    machine = Machine(config["device"])
    embedding = plan.embedding(_OWN)
    make_with_inputs(embedding, machine)
    # No other column has to share the random tables here, so they can be as narrow as the vectors are.
    entry = {"width": min(embedding.record()["dim"], Tuned().width)} | entry
    plan = Plan(load_study(config | {"protocols": {TUNED: entry}}), workspace)
    manifest = describe(plan)
    runs = [run for run in manifest.runs if manifest.rows[run.row].gives_verdicts]
    with progress(len(runs), "runs") as bar:
        for run in runs:
            make_with_inputs(plan.results[run.path], machine)
            plan.results[run.path].show()
            bar.update()
    return Results(workspace.study(manifest.name), manifest, runs)


@contextmanager
def _study(
    dataset: Mapping[str, Any], vectors: AnyVectors | None, settings: Mapping[str, Any] | None, gensim: bool
) -> Iterator[tuple[dict[str, Any], Workspace]]:
    """The config of one dataset and one column, and a temporary folder for it. What is in memory is written there."""
    with TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        given = {key: str(value) if isinstance(value, Path) else value for key, value in dataset.items()}
        if isinstance(table := given.get("path"), pd.DataFrame):
            table.to_json(folder / "examples.jsonl", orient="records", lines=True)
            given["path"] = str(folder / "examples.jsonl")
        entry = parse(DatasetEntry, given, "dataset")
        task = READERS.create(entry.reader, entry.own_settings, "dataset").task_name()
        column = {"method": "random"} if vectors is None else stack.enter_context(column_of(vectors, gensim, folder))
        config = {"study": "cell", "embeddings": {_OWN: column}, "datasets": {_OWN: given}}
        yield config | {"tasks": {task: settings or {}}}, Workspace(folder)
