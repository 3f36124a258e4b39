"""Classical models on fixed features, for the defect task and the controls.

Each is given a row of features for every example of the trial. It fits the training set and predicts the test set.
"""

from typing import TypeAlias

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from codevecs.tasks.task import Outcome, Trial

Features: TypeAlias = np.ndarray | sparse.csr_matrix  # (examples, features)

_MAX_ITERATIONS = 5000


def logistic_regression(trial: Trial, features: Features, *, balanced: bool, scale: bool) -> Outcome:
    """For the labels 0 and 1. `balanced` gives both classes the same weight, and `scale` standardises each feature."""
    training = trial.data.split("train")
    test = trial.data.split("test")
    if scale:
        features = StandardScaler().fit(features[training]).transform(features)
    model = LogisticRegression(class_weight="balanced" if balanced else None, max_iter=_MAX_ITERATIONS)
    model.fit(features[training], trial.data.examples["label"].iloc[training])
    probability = model.predict_proba(features[test])[:, 1]
    predictions = trial.predictions(test, prediction=(probability > 0.5).astype(int), probability=probability)
    return Outcome(predictions, {"converged": bool(model.n_iter_[0] < _MAX_ITERATIONS)})


def linear_svm(trial: Trial, features: Features) -> Outcome:
    """For any number of classes."""
    training = trial.data.split("train")
    test = trial.data.split("test")
    model = LinearSVC(random_state=trial.seed).fit(features[training], trial.data.examples["label"].iloc[training])
    return Outcome(trial.predictions(test, prediction=model.predict(features[test])))


def nearest_neighbour(trial: Trial, features: Features) -> Outcome:
    """For labels that are free text. It copies the label of the training example that is nearest by cosine."""
    training = trial.data.split("train")
    test = trial.data.split("test")
    index = NearestNeighbors(n_neighbors=1, metric="cosine").fit(features[training])
    _, neighbours = index.kneighbors(features[test])  # (test examples, 1)
    labels = trial.data.examples["label"].to_numpy()[training]
    return Outcome(trial.predictions(test, prediction=labels[neighbours[:, 0]]))
