"""Even out the variance of features' directions, so that a few large ones do not drown the rest."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import solve_triangular


def whitened(features: np.ndarray, training: np.ndarray, floors: Sequence[float]) -> Iterator[np.ndarray]:
    """The features, centred and whitened on the rows `training`, once for each floor.

    A floor is a share of the mean variance that is added to each direction's. A small one keeps rounding errors from
    being blown up, and a large one shrinks only the directions that vary most.
    """
    centred = features - features[training].mean(axis=0)
    fitted = centred[training].astype(np.float64)
    covariance = fitted.T @ fitted / len(fitted)
    mean_variance = covariance.diagonal().mean() or 1
    for floor in floors:
        # Any square root of the covariance gives the same angles and norms, and Cholesky's is the quickest to find.
        root = np.linalg.cholesky(covariance + floor * mean_variance * np.eye(len(covariance)))
        yield solve_triangular(root.astype(features.dtype), centred.T, lower=True, check_finite=False).T
