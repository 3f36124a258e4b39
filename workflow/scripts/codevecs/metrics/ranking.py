"""What the metrics of a ranking start from: how many examples of each class have each probability."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def rank_counts(predictions: pd.DataFrame) -> "csr_array":
    """A one-hot row for each example: (examples, 2 * distinct probabilities).

    The columns are in pairs, negative and positive, from the highest probability down. A model that gives no
    probabilities is ranked by its predictions.
    """
    from scipy.sparse import csr_array

    probabilities = predictions.get("probability", predictions["prediction"]).to_numpy(float)
    distinct, ranks = np.unique(-probabilities, return_inverse=True)
    columns = 2 * ranks + predictions["label"].to_numpy(int)
    count = len(columns)
    return csr_array((np.ones(count), columns, np.arange(count + 1)), shape=(count, 2 * len(distinct)))
