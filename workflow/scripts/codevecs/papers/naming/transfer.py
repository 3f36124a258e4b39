"""The paper's measures of what a pre-trained embedding brings to method naming."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from codevecs.analysis.bootstrap import Interval, interval
from codevecs.analysis.intervals import resampled_scores
from codevecs.analysis.results import Results
from codevecs.papers.naming import PUBLISHED

# The title of each measure of benefit.
BENEFITS = {"speedup": "Speed-up", "improvement": "Improvement", "overfit": "Over-fit factor"}
_MEASURES = ["f1", "overlap", *BENEFITS, "f1_sd", "loss_sd", "curve_sd"]


def speedup(random_curve: np.ndarray, curve: np.ndarray) -> float:
    """How many times sooner a curve reaches the best validation loss of random vectors. It is NaN if it never does."""
    epochs_at_or_below = np.flatnonzero(curve <= random_curve.min()) + 1
    if len(epochs_at_or_below) == 0:
        return np.nan
    return (random_curve.argmin() + 1) / epochs_at_or_below[0]


def overfit_factor(curve: np.ndarray) -> float:
    """The best validation loss over the last."""
    return curve.min() / curve[-1]


def baseline(results: Results) -> str | None:
    """The first column of random vectors, if the study has one."""
    return next((name for name, column in results.manifest.columns.items() if column.method == "random"), None)


def validation_curves(runs: pd.DataFrame) -> pd.DataFrame:
    """The validation losses of one cell's runs: (epochs, seeds)."""
    return pd.DataFrame([[epoch["validation"] for epoch in history] for history in runs["history"]]).T


def _mean_curve(runs: pd.DataFrame) -> np.ndarray:
    return validation_curves(runs).mean(axis=1).to_numpy()


def measures(results: Results) -> pd.DataFrame:
    """A row for each project and embedding. As in the paper, seeds are averaged before ratios are taken."""
    cells = dict(iter(results.records.groupby(["dataset", "embedding"], sort=False)))
    random = baseline(results)
    rows = []
    for (project, embedding), runs in cells.items():
        row = _own_measures(runs)
        random_runs = cells.get((project, random))
        if random_runs is not None and embedding != random:
            row["speedup"] = speedup(_mean_curve(random_runs), _mean_curve(runs))
            row["improvement"] = random_runs["test_loss"].mean() / runs["test_loss"].mean()
        rows.append(row)
    index = pd.MultiIndex.from_tuples(list(cells), names=["project", "embedding"])
    return pd.DataFrame(rows, index, _MEASURES, float)


def _own_measures(runs: pd.DataFrame) -> dict[str, float]:
    """The measures of one cell that need no other cell."""
    coverage = runs["coverage"].iloc[0]
    return {
        "f1": runs["score"].mean(),
        "overlap": coverage["types"] if isinstance(coverage, dict) else np.nan,
        "overfit": overfit_factor(_mean_curve(runs)),
        "f1_sd": runs["score"].std(),
        "loss_sd": runs["test_loss"].std(),
        "curve_sd": validation_curves(runs).std(axis=1).mean(),
    }


def published_measures() -> pd.DataFrame:
    return pd.read_csv(PUBLISHED, index_col=["project", "embedding"])


def embedding_means(measures: pd.DataFrame) -> pd.DataFrame:
    """Each embedding's mean of each measure, over the projects on which that measure exists."""
    return measures.groupby("embedding", sort=False).mean()


def relative_gains(measures: pd.DataFrame, random: str) -> pd.Series:
    """By how many per cent each embedding's F1 exceeds that of random vectors, averaged over the projects."""
    scores = measures["f1"].unstack()  # (projects, embeddings)
    # A project on which random vectors score zero has no ratio.
    random_scores = scores[random].where(scores[random] > 0)
    return 100 * (scores.drop(columns=random).div(random_scores, axis=0).mean() - 1)


@lru_cache(maxsize=1)
def f1_gains(results: Results) -> dict[tuple[str, str], Interval]:
    """Each embedding's gain in F1 over random vectors, by project and embedding."""
    random = baseline(results)
    gains: dict[tuple[str, str], Interval] = {}
    for row in results.rows:
        records = results.records_of(row)
        if random is not None and random in set(records["embedding"]):
            scores = resampled_scores(results, row, records)
            gains |= {(row.dataset, name): interval(scores[name] - scores[random]) for name in scores if name != random}
    return gains


class Correlations(NamedTuple):
    """Pearson's r between overlap and a benefit. Each is NaN with under three points, or none that differ."""

    overall: float
    # Over the projects' means, and over what is left once those means are subtracted.
    between_projects: float
    within_projects: float
    points: int


def correlations(measures: pd.DataFrame, benefit: str) -> Correlations:
    points = measures[["overlap", benefit]].dropna()
    by_project = points.groupby("project")
    return Correlations(
        overall=_pearson(points),
        between_projects=_pearson(by_project.mean()),
        within_projects=_pearson(points - by_project.transform("mean")),
        points=len(points),
    )


def _pearson(points: pd.DataFrame) -> float:
    if len(points) > 2 and points.std().min() > 1e-9:
        return points.corr().iloc[0, 1]
    return np.nan
