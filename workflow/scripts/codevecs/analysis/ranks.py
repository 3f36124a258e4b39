"""Tests across datasets. Each takes a matrix with a row for each dataset and a column for each system."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05
_DIGITS = 9  # differences that agree this far are ties


@dataclass(frozen=True)
class Friedman:
    chi2: float
    p: float
    critical_difference: float  # Nemenyi's
    ranks: pd.Series  # mean; 1 is best


def friedman(matrix: pd.DataFrame) -> Friedman | None:
    """On the rows that every column has. None if there is too little to rank."""
    matrix = matrix.dropna(axis="columns", how="all").dropna().round(_DIGITS)
    rows, columns = matrix.shape
    if rows < 2 or columns < 3 or (matrix.nunique(axis=1) == 1).all():
        return None
    chi2, p = stats.friedmanchisquare(*matrix.to_numpy().T)
    difference = stats.studentized_range.ppf(1 - ALPHA, columns, np.inf) * np.sqrt(columns * (columns + 1) / 12 / rows)
    return Friedman(chi2, p, difference, matrix.rank(axis=1, ascending=False).mean())


def signed_rank(differences: np.ndarray) -> tuple[float, int]:
    """Wilcoxon's two-sided p, and the side that the ranks favour. Exact with ties, where SciPy's is not."""
    differences = differences[differences != 0]
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)
    chance = np.ones(1)
    for rank in ranks:
        chance = (np.pad(chance, (0, rank)) + np.pad(chance, (rank, 0))) / 2
    above, below = ranks[differences > 0].sum(), ranks[differences < 0].sum()
    return min(1.0, 2 * chance[: min(above, below) + 1].sum()), int(np.sign(above - below))


@dataclass(frozen=True)
class Comparison:
    mean: float
    record: str  # wins/ties/losses
    p: float
    holm: float
    side: int  # 1 or -1 if significant after Holm's correction, and otherwise 0


def compare(family: Mapping[str, pd.Series]) -> dict[str, Comparison]:
    """Wilcoxon's test of each series of differences, corrected over the family. Empty series are left out."""
    differences = {name: one.dropna().round(_DIGITS).to_numpy() for name, one in family.items() if one.notna().any()}
    tests = {name: signed_rank(values) for name, values in differences.items()}
    found, holm = {}, 0.0
    for place, name in enumerate(sorted(tests, key=lambda name: tests[name][0])):
        values, (p, side) = differences[name], tests[name]
        holm = min(1.0, max(holm, (len(tests) - place) * p))
        record = f"{(values > 0).sum()}/{(values == 0).sum()}/{(values < 0).sum()}"
        found[name] = Comparison(values.mean(), record, p, holm, side * bool(holm < ALPHA))
    return {name: found[name] for name in differences}


def against(matrix: pd.DataFrame, baseline: str) -> dict[str, Comparison]:
    return compare({name: matrix[name] - matrix[baseline] for name in matrix if name != baseline})


def task_means(matrix: pd.DataFrame, task_of: pd.Series) -> pd.DataFrame:
    """A column that lacks one of the datasets that were run has no mean."""
    return matrix.dropna(how="all").groupby(task_of, sort=False).agg(lambda scores: scores.mean(skipna=False))


def blocks(matrix: pd.DataFrame, task_of: pd.Series) -> dict[str, pd.DataFrame]:
    """The defect rows are over half of all, and use vectors differently, so each test is also run without them."""
    defects = task_of == "defects"
    return {
        "All datasets": matrix,
        "Neural datasets": matrix[~defects],
        "Defect datasets": matrix[defects],
        "Task means": task_means(matrix, task_of),
    }
