"""The linear model of `frozen`. It has a closed form, so hundreds of fits take a second."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import ridge_regression

from codevecs.tasks.learners.linear import Features

# With more examples and more features than this, the equations are solved by iteration.
_LARGEST_SOLVED = 5000


def ridge(features: Features, labels: np.ndarray, inverse_penalty: float, others: Features) -> dict[str, np.ndarray]:
    """Fit each class's indicator, less its mean, by ridge regression, and predict the class that scores highest."""
    numbers, classes = pd.factorize(labels, sort=True)
    indicators = np.eye(len(classes), dtype=features.dtype)[numbers]
    solver = "cholesky" if min(features.shape) <= _LARGEST_SOLVED else "sparse_cg"
    targets = indicators - indicators.mean(axis=0)
    weights = ridge_regression(features, targets, 1 / inverse_penalty, solver=solver, check_input=False)
    scores = others @ weights.reshape(len(classes), -1).T  # (others, classes)
    columns = {"prediction": classes[scores.argmax(axis=1)]}
    if set(classes) == {0, 1}:
        # This orders the examples, which is all that AUC asks. It is not calibrated.
        columns["probability"] = expit(scores[:, 1].astype(np.float64))
    return columns
