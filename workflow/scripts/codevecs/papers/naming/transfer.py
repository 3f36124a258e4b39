"""The second paper's measures of what a pre-trained embedding brings to method naming."""

import numpy as np
import pandas as pd

from codevecs.analysis.results import Results
from codevecs.io.home import HOME

BENEFITS = {"speedup": "Speed-up", "improvement": "Improvement", "overfit": "Over-fit factor"}
_COLUMNS = ["f1", "overlap", *BENEFITS, "f1_sd", "loss_sd", "curve_sd"]


def speedup(random: np.ndarray, curve: np.ndarray) -> float:
    """Epochs to the random run's best validation loss: its own, over this run's. NaN if this run never gets there."""
    reached = np.flatnonzero(curve <= random.min())
    return (random.argmin() + 1) / (reached[0] + 1) if len(reached) else np.nan


def overfit_factor(curve: np.ndarray) -> float:
    """The best validation loss over the last."""
    return curve.min() / curve[-1]


def baseline(results: Results) -> str | None:
    return next((name for name, column in results.study.columns.items() if column.method == "random"), None)


def validation_curves(results: Results) -> dict[tuple[str, str], pd.DataFrame]:
    """For each project and embedding, a row for each epoch and a column for each seed."""
    return {
        key: pd.DataFrame([[epoch["validation"] for epoch in history] for history in runs["history"]]).T
        for key, runs in results.cells.groupby(["dataset", "embedding"], sort=False)
    }


def measures(results: Results) -> pd.DataFrame:
    """A row for each project and embedding. As in the paper, seeds are averaged before ratios are taken."""
    curves, rows = validation_curves(results), {}
    cells = dict(iter(results.cells.groupby(["dataset", "embedding"], sort=False)))
    for key, runs in cells.items():
        curve, random = curves[key].mean(axis=1).to_numpy(), (key[0], baseline(results) or "")
        coverage = runs["coverage"].iloc[0]
        rows[key] = {
            "f1": runs["score"].mean(),
            "overlap": coverage["types"] if isinstance(coverage, dict) else np.nan,
            "overfit": overfit_factor(curve),
            "f1_sd": runs["score"].std(),
            "loss_sd": runs["test_loss"].std(),
            "curve_sd": curves[key].std(axis=1).mean(),
        }
        if random in cells and random != key:
            rows[key]["speedup"] = speedup(curves[random].mean(axis=1).to_numpy(), curve)
            rows[key]["improvement"] = cells[random]["test_loss"].mean() / runs["test_loss"].mean()
    index = pd.MultiIndex.from_tuples(list(rows), names=["project", "embedding"])
    return pd.DataFrame(list(rows.values()), index, _COLUMNS, float)


def published_measures() -> pd.DataFrame:
    return pd.read_csv(HOME / "config" / "published" / "naming.csv", index_col=["project", "embedding"])


def embedding_means(found: pd.DataFrame) -> pd.DataFrame:
    """Over the projects on which a measure exists."""
    return found.groupby("embedding", sort=False).mean()


def relative_gains(found: pd.DataFrame, random: str) -> pd.Series:
    """Each embedding's F1 over the random one's, in per cent, averaged over the projects."""
    scores = found["f1"].unstack()
    return 100 * (scores.drop(columns=random).div(scores[random].where(scores[random] > 0), axis=0).mean() - 1)


def correlations(found: pd.DataFrame, benefit: str) -> pd.Series:
    """Pearson's r with overlap: over all points, over the projects' means, and once those means are subtracted."""
    points = found[["overlap", benefit]].dropna()
    by_project = points.groupby("project")

    def r(frame: pd.DataFrame) -> float:
        return frame.corr().iloc[0, 1] if len(frame) > 2 and frame.std().min() > 1e-9 else np.nan

    within = r(points - by_project.transform("mean"))
    return pd.Series({"all": r(points), "between": r(by_project.mean()), "within": within, "points": len(points)})
