"""Token counts and logistic regression, for the defect task and the baselines."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from codevecs.datasets.encoded import Encoded
from codevecs.ragged import Ragged
from codevecs.tasks.task import Outcome, Trial


def count_matrix(rows: Ragged, width: int) -> sparse.csr_matrix:
    counts = sparse.csr_matrix((np.ones(len(rows.values)), rows.values, rows.offsets), (len(rows), width), copy=True)
    counts.sum_duplicates()
    return counts


def tfidf(counts: sparse.csr_matrix, data: Encoded, **options: Any) -> sparse.csr_matrix:
    """`counts` has a row for each program. Document frequencies come from the training programs alone."""
    training = np.unique(data.examples.iloc[data.split("train")].filter(["program", "other"]))
    return TfidfTransformer(**options).fit(counts[training]).transform(counts)


def logistic_regression(trial: Trial, features: np.ndarray, balanced: bool, scale: bool) -> Outcome:
    """For labels 0 and 1."""
    training, test = trial.data.split("train"), trial.data.split("test")
    if scale:
        features = StandardScaler().fit(features[training]).transform(features)
    model = LogisticRegression(class_weight="balanced" if balanced else None, max_iter=5000)
    model.fit(features[training], trial.data.examples["label"].iloc[training])
    probability = model.predict_proba(features[test])[:, 1]
    predictions = trial.predictions(test, prediction=(probability > 0.5).astype(int), probability=probability)
    return Outcome(predictions, {"converged": bool(model.n_iter_[0] < model.max_iter)})
