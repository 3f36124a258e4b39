"""Results that no model made: some with chosen scores and no files, and a stored study with chosen predictions."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm

from codevecs.analysis.results import Results
from codevecs.analysis.stored import ScoredRun
from codevecs.analysis.verdicts import VerdictLine, verdict_of
from codevecs.metrics.metric import Metric
from codevecs.papers.ding2022.published import published_scores
from codevecs.results.manifest import ColumnEntry, Manifest, RowEntry, RunEntry

# The published table lists its datasets task by task.
TASKS = ["comments", "authorship", *["clones"] * 2, "classification", *["logging"] * 5, *["defects"] * 12]
TITLES = {"gcj": "Google Code Jam", "xalan-2.4-2.5": "Xalan 2.4->2.5"}
ONE_ROW = pd.DataFrame({"id": [0]})


class MadeUpRun(NamedTuple):
    row: str
    embedding: str
    score: float
    seed: int = 1
    record: dict | None = None


def column(title, method="word2vec", **more):
    return ColumnEntry(title=title, method=method, settings={}, pretrained=method != "random", **more)


def row(dataset, task, **more):
    defaults = {"title": TITLES.get(dataset, dataset), "metric": "accuracy", "settings": {}, "embeddings": []}
    return RowEntry(dataset=dataset, task=task, task_title=task, metric_title="Score", **(defaults | more))


def run_entry(row_name, embedding, seed):
    path = f"cells/{row_name}/{embedding}/seed{seed}"
    return RunEntry(row=row_name, embedding=embedding, seed=seed, path=path, key=f"key of {path}")


def manifest_of(paper, columns, rows, runs, **more):
    seeds = sorted({run.seed for run in runs})
    rows = {one.name: one for one in rows}
    return Manifest(name="made-up", paper=paper, seeds=seeds, columns=columns, rows=rows, runs=runs, **more)


def _results(paper, columns, rows, runs, files):
    entries = [run_entry(run.row, run.embedding, run.seed) for run in runs]
    scored = {
        entry.path: ScoredRun(run.record or {}, ONE_ROW, run.score) for entry, run in zip(entries, runs, strict=True)
    }
    return Results(Path("nowhere"), manifest_of(paper, columns, rows, entries), entries, files, scored)


def results_of(matrix, variants=None, intervals=None):
    """The first paper's rows and columns, with the scores of a dataset-by-embedding matrix.

    `variants` has such a matrix for each other composition of the defect datasets.
    """
    columns = {
        "none": column("None", "random"),
        "word2vec": column("Word2vec", context="text", tables=[3, 4]),
        "glove": column("GloVe", context="text"),
        "fasttext": column("fastText", context="text"),
        "code2vec": column("code2vec", context="structure"),
        "structexvec": column("StrucTexVec", context="structure", tables=[3, 4]),
        "codebert": column("CodeBERT"),
        "cubert": column("CuBERT"),
        "structexvec_notext": column("StrucTexVec-text", context="structure", tables=[4]),
        "structexvec_nostruct": column("StrucTexVec-structure", context="text", tables=[4]),
    }
    datasets = zip(published_scores().index, TASKS, strict=True)
    rows = [row(dataset, task, settings={"composition": "mean"}) for dataset, task in datasets]
    runs = [MadeUpRun(dataset, name, score) for (dataset, name), score in matrix.stack().dropna().items()]
    for variant, scores in (variants or {}).items():
        changed = {"settings": {"composition": variant}, "changes": ["composition"], "embeddings": ["code2vec"]}
        for dataset, score in scores["code2vec"].items():
            rows.append(row(dataset, "defects", variant=variant, **changed))
            runs.append(MadeUpRun(rows[-1].name, "code2vec", score))
    return _results("ding2022", columns, rows, runs, {"intervals.csv": intervals} if intervals else {})


def results_with(runs):
    """The first paper, with the column `none` on the dataset `oj`."""
    return _results("ding2022", {"none": column("None", "random")}, [row("oj", "classification")], runs, {})


def naming_results_of(runs):
    """The second paper, on the projects `north` and `south`."""
    columns = {"random": column("Random", "random"), "c": column("C"), "java": column("Java"), "go": column("Go")}
    rows = [row("north", "naming", title="North"), row("south", "naming", title="South")]
    return _results("naming", columns, rows, runs, {})


class ErrorRate(Metric):
    """A user's own metric."""

    title = "Errors"

    def counts(self, predictions):
        return np.column_stack([predictions["label"] != predictions["prediction"], np.ones(len(predictions))])

    def from_sums(self, sums):
        return 100 * sums[0] / sums[1]


# How many of its 20 test examples each column gets right with seed 1. Seed 2 gets one more.
RIGHT = {"none": 10, "glove": 14, "own": 17}


def store_study(folder, first="plain"):
    """Write a study with a manifest. It has a user's own task, metric and method, and a second protocol."""
    columns = {
        "none": column("None", "random"),
        "glove": column("GloVe", "glove"),
        "own": column("Own", "their:Method", compare=True),
    }
    ran = {"embeddings": list(columns)}
    rows = [
        row(first, "classification", title="Plain", **ran),
        row("theirs", "their:Task", title="Theirs", metric="made_up:ErrorRate", **ran),
        row(first, "classification", title="Plain", variant="frozen", protocol="frozen", **ran),
    ]
    runs = [run_entry(one.name, name, seed) for one in rows for name in columns for seed in (1, 2)]
    manifest = manifest_of("ding2022", columns, rows, runs, resamples=100, embeddings={"glove": "g", "own": "o"})
    for run in runs:
        _store_run(folder, run, RIGHT[run.embedding] + run.seed - 1)
    for name, key in manifest.embeddings.items():
        _write_json(folder / f"embeddings/{name}.json", {"key": key, "vocabulary": 7, "dim": 3, "seconds": 30})
    _write_json(folder / "manifest.json", manifest.model_dump())
    return manifest


def verdict_line(dataset, embedding, gain, baseline="none", protocol="tuned", labels=500, margin=1.0, flags=""):
    """A line of verdicts.csv, whose normal 95% interval reaches `margin` to each side."""
    p = 2 * norm.sf(abs(gain) / margin * norm.ppf(0.975))
    low, high = gain - margin, gain + margin
    figures = (70 + gain, 70, gain, low, high, p, p, 5)
    return VerdictLine(protocol, dataset, labels, embedding, baseline, "auc", *figures, verdict_of(low, high, 2), flags)


def _store_run(folder, run, right):
    path = folder / f"{run.path}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    ids = np.arange(20)
    pd.DataFrame({"id": ids, "group": ids, "label": 1, "prediction": (ids < right).astype(int)}).to_parquet(path)
    files = {"predictions.parquet": hashlib.sha256(path.read_bytes()).hexdigest()}
    # The names and the score are wrong on purpose, since nothing should take them from here.
    record = {"key": run.key, "files": files, "dataset": "other", "embedding": "other", "score": -1, "seconds": 6}
    _write_json(folder / f"{run.path}.json", record)


def _write_json(path, record):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": 1, **record}))
