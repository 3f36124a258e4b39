"""The columns that stand beside a run's score."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

from codevecs.analysis.scores import with_auc_and_mcc


@pytest.mark.parametrize("threshold", [-1, 0.3, 0.8])
def test_auc_and_mcc_are_those_of_scikit_learn(threshold):
    """The probabilities have ties, and the first threshold gives a constant answer."""
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=200)
    probabilities = (0.7 * rng.random(200) + 0.3 * labels).round(1)
    answers = (probabilities > threshold).astype(int)
    predictions = pd.DataFrame({"label": labels, "prediction": answers, "probability": probabilities})
    (run,) = with_auc_and_mcc(pd.DataFrame([{"predictions": predictions, "metric": "f1"}])).itertuples()
    assert run.auc == pytest.approx(100 * roc_auc_score(labels, probabilities))
    assert run.mcc == pytest.approx(100 * matthews_corrcoef(labels, answers))
