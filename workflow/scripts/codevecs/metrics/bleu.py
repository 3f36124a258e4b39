"""BLEU, from sacreBLEU."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric

if TYPE_CHECKING:
    from sacrebleu.metrics import BLEUScore


def sentence_bleus(predictions: pd.DataFrame) -> list["BLEUScore"]:
    """The smoothed BLEU of each example, with its n-gram counts."""
    from sacrebleu import BLEU

    # Comments are already split into words, and `force` tells sacreBLEU that this is intended.
    bleu = BLEU(tokenize="none", effective_order=True, force=True)
    pairs = zip(predictions["prediction"], predictions["label"], strict=True)
    return [bleu.sentence_score(hypothesis, [reference]) for hypothesis, reference in pairs]


class Bleu(Metric):
    """Corpus BLEU-4."""

    title = "BLEU"
    generative = True
    margin = 1

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        rows = [[*one.counts, *one.totals, one.sys_len, one.ref_len] for one in sentence_bleus(predictions)]
        return np.array(rows, float)

    def from_sums(self, sums: np.ndarray) -> float:
        from sacrebleu import BLEU

        counts = [round(value) for value in sums]
        matches, totals, hypothesis_length, reference_length = counts[:4], counts[4:8], counts[8], counts[9]
        return BLEU.compute_bleu(matches, totals, hypothesis_length, reference_length, smooth_method="exp").score
