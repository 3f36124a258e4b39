"""TF-IDF weights of what the task's model sees: a linear model on them or, for comments, the nearest neighbour."""

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import LinearSVC

from codevecs.study.encoded import Encoded
from codevecs.study.ragged import Ragged
from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.linear import logistic_regression


def _counts(rows: Ragged, width: int) -> sparse.csr_matrix:
    counts = sparse.csr_matrix((np.ones(len(rows.values)), rows.values, rows.offsets), (len(rows), width), copy=True)
    counts.sum_duplicates()
    return counts


def _weights(data: Encoded) -> sparse.csr_matrix:
    """A row for each program. Document frequencies come from the training programs alone."""
    arrays, symbols = data.arrays, len(data.vocabulary)
    if "nodes" in arrays:
        counts = _counts(arrays["programs"], len(arrays["nodes"])) @ _counts(arrays["nodes"], symbols)
    else:
        counts = _counts(arrays["source" if "source" in arrays else "tokens"], symbols)
    training = np.unique(data.examples.iloc[data.split("train")].filter(["program", "other"]))
    return TfidfTransformer(sublinear_tf=True).fit(counts[training]).transform(counts)


def run(trial: Trial) -> Outcome:
    examples, weights = trial.data.examples, _weights(trial.data)
    features = weights[examples["program"].to_numpy()]
    if "other" in examples:
        other = weights[examples["other"].to_numpy()]
        shared = features.multiply(other)
        features = sparse.hstack([abs(features - other), shared, sparse.csr_matrix(shared.sum(axis=1))], format="csr")
    if set(examples["label"]) == {0, 1}:
        return logistic_regression(trial, features, balanced="other" not in examples, scale=False)
    training, test = trial.data.split("train"), trial.data.split("test")
    if trial.metric == "bleu":
        nearest = NearestNeighbors(n_neighbors=1, metric="cosine").fit(features[training])
        predicted = examples["label"].to_numpy()[training[nearest.kneighbors(features[test])[1][:, 0]]]
    else:
        model = LinearSVC(random_state=trial.seed).fit(features[training], examples["label"].iloc[training])
        predicted = model.predict(features[test])
    return Outcome(trial.predictions(test, prediction=predicted))
