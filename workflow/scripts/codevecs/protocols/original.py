"""Run one cell: a dataset with one embedding, or one control, and one seed."""

import time
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from codevecs.datasets.encoded import Encoded
from codevecs.results.hashes import content_hash
from codevecs.runtime.machine import Machine
from codevecs.results.records import write_record
from codevecs.tasks.task import Outcome, Trial
from codevecs.vectors.lookup import look_up, random_rows
from codevecs.vectors.spelling import open_embedding


def starting_rows(
    data: Encoded, files: Mapping[str, str], cell: Mapping[str, Any]
) -> tuple[np.ndarray, dict[str, Any]]:
    settings, coverage = cell["settings"], None
    if "vectors" in files:
        embedding = open_embedding(Path(files["vectors"]), Path(files["subwords"]))
        rows, coverage = look_up(embedding, data.vocabulary, settings["unknown"] == "compose", cell["seed"])
    elif "dim" in cell:
        rows = random_rows(len(data.vocabulary), cell["dim"], settings["random_range"], cell["seed"])
        rows *= settings.get("random_scale", 1)
    else:
        return np.empty((0, 0), np.float32), {}
    return rows, {"dim": rows.shape[1], "coverage": coverage, "mean_norm": float(np.linalg.norm(rows, axis=1).mean())}


def run_cell(files: Mapping[str, Any], cell: Mapping[str, Any], out: Mapping[str, Path], machine: Machine) -> None:
    began = time.perf_counter()
    hashes = {key: content_hash(map(Path, np.atleast_1d(paths))) for key, paths in sorted(files.items())}
    data = Encoded.load(files)
    rows, start = starting_rows(data, files, cell)
    trial = Trial(data, rows, cell["settings"], cell["metric"], cell["seed"], machine.computing(cell, hashes), files)
    outcome: Outcome = import_module(f"codevecs.{cell['module']}").run(trial)
    outcome.predictions.to_parquet(out["predictions"])
    result = {"score": trial.score(outcome.predictions), "n_test": len(outcome.predictions), "inputs": hashes}
    write_record(out["record"], {**cell, **result, **start, **outcome.facts, "seconds": time.perf_counter() - began})
    machine.checkpoint.discard()
