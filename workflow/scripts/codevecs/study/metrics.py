"""The tasks' metrics, in 0..100.

Each is a function of sums of per-example counts, so a resample of the test set costs one weighted sum.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

# The share of each clone type in BigCloneBench, as ASTNN weights them: T1, T2, strong, moderate and weak T3/T4.
TYPE_WEIGHTS = np.array([0.005, 0.001, 0.002, 0.010, 0.982])


@dataclass(frozen=True)
class Metric:
    title: str
    counts: Callable[[pd.DataFrame], np.ndarray]  # a row for each prediction
    from_sums: Callable[[np.ndarray], float]

    def __call__(self, predictions: pd.DataFrame) -> float:
        return float(self.from_sums(self.counts(predictions).sum(axis=0)))


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, 1)


def _hits(frame: pd.DataFrame) -> np.ndarray:
    return np.column_stack([frame["label"] == frame["prediction"], np.ones(len(frame))])


def confusion(frame: pd.DataFrame) -> np.ndarray:
    """Columns: true negative, false positive, false negative, true positive."""
    return np.eye(4)[2 * frame["label"].to_numpy(int) + frame["prediction"].to_numpy(int)]


def _f1(sums: np.ndarray) -> float:
    _, false_positive, false_negative, true_positive = sums
    return 100 * float(_ratio(2 * true_positive, 2 * true_positive + false_positive + false_negative))


def _balanced_accuracy(sums: np.ndarray) -> float:
    sizes = np.array([sums[0] + sums[1], sums[2] + sums[3]])
    return 100 * _ratio(sums[[0, 3]], sizes)[sizes > 0].mean()


def _confusion_by_type(frame: pd.DataFrame) -> np.ndarray:
    """Each type is scored against all the non-clones, whose type is 0."""
    types = frame["clone_type"].to_numpy()[:, None]
    included = (types == 0) | (types == np.arange(1, len(TYPE_WEIGHTS) + 1))
    return (included[:, :, None] * confusion(frame)[:, None, :]).reshape(len(frame), -1)


def _type_weighted_f1(sums: np.ndarray) -> float:
    by_type = sums.reshape(-1, 4)
    weights = TYPE_WEIGHTS * (by_type[:, 2:].sum(axis=1) > 0)
    return float(_ratio(weights @ [_f1(row) for row in by_type], weights.sum()))


def sentence_bleus(frame: pd.DataFrame) -> list:
    from sacrebleu import BLEU

    # Comments are already split into words; `force` says that this is intended.
    bleu = BLEU(tokenize="none", effective_order=True, force=True)
    return [bleu.sentence_score(said, [label]) for said, label in zip(frame["prediction"], frame["label"], strict=True)]


def _ngram_counts(frame: pd.DataFrame) -> np.ndarray:
    return np.array([[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in sentence_bleus(frame)], float)


def _corpus_bleu(sums: np.ndarray) -> float:
    from sacrebleu import BLEU

    counts = [round(value) for value in sums]
    return BLEU.compute_bleu(counts[:4], counts[4:8], counts[8], counts[9], smooth_method="exp").score


def name_f1(said: str, name: str) -> float:
    """Of one name. A subtoken that is said twice, or said as <unk>, adds to the length and not to the hits."""
    words, wanted = said.split(), name.split()
    return 2 * len(set(words) & set(wanted)) / (len(words) + len(wanted))


def _name_f1s(frame: pd.DataFrame) -> np.ndarray:
    return np.column_stack([list(map(name_f1, frame["prediction"], frame["label"])), np.ones(len(frame))])


METRICS = {
    "accuracy": Metric("Accuracy", _hits, lambda sums: 100 * sums[0] / sums[1]),
    "balanced_accuracy": Metric("Balanced accuracy", confusion, _balanced_accuracy),
    "f1": Metric("F1", confusion, _f1),
    "type_weighted_f1": Metric("F1", _confusion_by_type, _type_weighted_f1),
    "bleu": Metric("BLEU", _ngram_counts, _corpus_bleu),
    "name_f1": Metric("F1", _name_f1s, lambda sums: 100 * sums[0] / sums[1]),
}
