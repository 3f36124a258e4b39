"""Significance tests across datasets (Demšar 2006). Each `matrix` holds scores: (datasets, systems)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05
# Values that agree to this many decimals are ties.
_DECIMALS = 9


@dataclass(frozen=True)
class Friedman:
    chi2: float
    p: float
    # Nemenyi's test tells two systems apart if their mean ranks differ by this much.
    critical_difference: float
    # The mean rank of each system. The best rank is 1.
    ranks: pd.Series


def friedman(matrix: pd.DataFrame) -> Friedman | None:
    """Friedman's test, on the datasets that every system has. It is None if there is too little to rank."""
    matrix = matrix.dropna(axis="columns", how="all").dropna().round(_DECIMALS)
    datasets, systems = matrix.shape
    if datasets < 2 or systems < 3 or (matrix.nunique(axis=1) == 1).all():
        return None
    chi2, p = stats.friedmanchisquare(*matrix.to_numpy().T)
    studentized_range = stats.studentized_range.ppf(1 - ALPHA, systems, np.inf)
    critical_difference = studentized_range * np.sqrt(systems * (systems + 1) / 12 / datasets)
    return Friedman(chi2, p, critical_difference, matrix.rank(axis=1, ascending=False).mean())


class SignedRank(NamedTuple):
    p: float
    # 1 if the ranks favour the positive differences, -1 if they favour the negative ones, and otherwise 0.
    direction: int


def signed_rank(differences: np.ndarray) -> SignedRank:
    """Wilcoxon's two-sided test. It is exact with ties, where SciPy's is not."""
    differences = differences[differences != 0]
    # Ties give ranks such as 2.5, so ranks are doubled to make them indices.
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)
    # This is the chance of each sum of positive ranks, if every sign is the toss of a coin.
    null_distribution = np.ones(1)
    for rank in ranks:
        null_distribution = (np.pad(null_distribution, (0, rank)) + np.pad(null_distribution, (rank, 0))) / 2
    positive_sum = ranks[differences > 0].sum()
    negative_sum = ranks[differences < 0].sum()
    tail = null_distribution[: min(positive_sum, negative_sum) + 1].sum()
    return SignedRank(min(1.0, 2 * tail), int(np.sign(positive_sum - negative_sum)))


def holm(p_values: Mapping[str, float]) -> dict[str, float]:
    """Holm's correction of a family of p-values."""
    corrected = {}
    highest = 0.0
    for position, name in enumerate(sorted(p_values, key=lambda name: p_values[name])):
        highest = min(1.0, max(highest, (len(p_values) - position) * p_values[name]))
        corrected[name] = highest
    return corrected


@dataclass(frozen=True)
class Wilcoxon:
    mean_difference: float
    # The datasets won, tied and lost, as `16/0/6`.
    wins_ties_losses: str
    p: float
    holm_p: float
    # 1 or -1 if the difference is significant after Holm's correction, and otherwise 0.
    side: int


def wilcoxon_tests(family: Mapping[str, pd.Series]) -> dict[str, Wilcoxon]:
    """Test each series of differences, with Holm's correction over the family. Empty series are left out."""
    differences = {
        name: series.dropna().round(_DECIMALS).to_numpy() for name, series in family.items() if series.notna().any()
    }
    tests = {name: signed_rank(values) for name, values in differences.items()}
    corrected = holm({name: test.p for name, test in tests.items()})
    return {
        name: Wilcoxon(
            mean_difference=values.mean(),
            wins_ties_losses=f"{(values > 0).sum()}/{(values == 0).sum()}/{(values < 0).sum()}",
            p=tests[name].p,
            holm_p=corrected[name],
            side=tests[name].direction if corrected[name] < ALPHA else 0,
        )
        for name, values in differences.items()
    }


def against(matrix: pd.DataFrame, baseline: str) -> dict[str, Wilcoxon]:
    """Test every other system against one of them."""
    return wilcoxon_tests({name: matrix[name] - matrix[baseline] for name in matrix if name != baseline})


def task_means(matrix: pd.DataFrame, task_of: pd.Series) -> pd.DataFrame:
    """Each system's mean on each task. A system that lacks one of the datasets that were run has no mean."""
    return matrix.dropna(how="all").groupby(task_of, sort=False).agg(lambda scores: scores.mean(skipna=False))
