"""Token counts and logistic regression, for the defect task and the baselines."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from codevecs.study.encoded import Encoded
from codevecs.tasks.base import Outcome, Trial


def token_counts(data: Encoded) -> sparse.csr_matrix:
    """A row for each example."""
    tokens = data.arrays["tokens"].take(data.examples["program"].to_numpy())
    shape = len(tokens), len(data.vocabulary)
    counts = sparse.csr_matrix((np.ones(len(tokens.values)), tokens.values, tokens.offsets), shape)
    counts.sum_duplicates()
    return counts


def tfidf(data: Encoded, normalise: bool) -> sparse.csr_matrix:
    """Document frequencies come from the training examples alone."""
    counts = token_counts(data)
    return TfidfTransformer(norm="l2" if normalise else None).fit(counts[data.split("train")]).transform(counts)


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
