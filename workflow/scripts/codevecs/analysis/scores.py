"""The columns of scores.csv that stand beside each run's score."""

import math
from collections.abc import Sequence

import pandas as pd

from codevecs.analysis.results import RUN_COLUMNS
from codevecs.metrics.auc import Auc
from codevecs.metrics.confusion import confusion
from codevecs.metrics.metric import METRICS
from codevecs.results.manifest import FROZEN, TUNED


def score_table(records: pd.DataFrame, facts: Sequence[str]) -> pd.DataFrame:
    """A row for each run: its names and score, these facts of its record, and its embedding's coverage."""
    parts = [records.reindex(columns=[*RUN_COLUMNS, *facts]), coverage(records)]
    if records["protocol"].isin([TUNED, FROZEN]).any():
        parts.append(records.reindex(columns=["table", "labels", "learning_rate", "validation"]))
    return pd.concat(parts, axis=1)


def coverage(records: pd.DataFrame) -> pd.DataFrame:
    """The percentage of each run's token types, and of their occurrences, that its embedding has a vector for."""
    stored = records.reindex(columns=["coverage"])["coverage"]
    # Random vectors and controls have no coverage.
    shares = [one if isinstance(one, dict) else {} for one in stored]
    return 100 * pd.DataFrame(shares, records.index, ["types", "occurrences"], dtype=float).add_prefix("coverage_")


def with_auc_and_mcc(records: pd.DataFrame) -> pd.DataFrame:
    """Add `auc` and `mcc`, times 100, to the runs with two classes. Unlike F1, neither rewards a constant answer."""
    found = list(map(_auc_and_mcc, records["predictions"], records["metric"]))
    both = pd.DataFrame(found, records.index, ["auc", "mcc"], dtype=float)
    return records.assign(auc=both["auc"], mcc=both["mcc"])


def _auc_and_mcc(predictions: pd.DataFrame, metric: str) -> dict[str, float]:
    if not METRICS.find(metric).binary or predictions["label"].nunique() < 2:
        return {}
    # scikit-learn's checks of its arguments would take a minute for the thousands of runs behind a study's verdicts.
    true_negatives, false_positives, false_negatives, true_positives = counts = confusion(predictions).sum(axis=0)
    matrix = counts.reshape(2, 2)
    covariance = true_positives * true_negatives - false_positives * false_negatives
    spread = math.sqrt(matrix.sum(axis=0).prod() * matrix.sum(axis=1).prod())
    return {"auc": Auc().score(predictions), "mcc": 100 * covariance / spread if spread else 0}
