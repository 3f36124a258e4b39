"""A run's predictions with numbers in the place of all text, so that they can be published and give the same scores."""

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_numeric_dtype

from codevecs.metrics.metric import Metric

# The values of each pair are compared with each other, so the two columns are numbered together.
_LABELS = ["label", "prediction"]
_GROUPS = ["group", "other_group"]


def numbered(predictions: pd.DataFrame, metric: Metric) -> pd.DataFrame:
    """Equal texts get equal numbers, and `probability` becomes its rank. Other numbers, and lists of them, stay."""
    columns = dict(predictions.items())
    if metric.generative:
        pairs = map(_numbered_words, predictions["label"], predictions["prediction"])
        columns["label"], columns["prediction"] = map(list, zip(*pairs, strict=True))
    others = [[name] for name in columns if name not in (*_LABELS, *_GROUPS)]
    for names in [_GROUPS, *others] if metric.generative else [_LABELS, _GROUPS, *others]:
        together = predictions.filter(names)
        if any(_is_text(column) for _, column in together.items()):
            # The labels come before the predictions, so that a class has the same number in every run.
            numbers, _ = pd.factorize(together.to_numpy().ravel(order="F"))
            columns |= zip(together, numbers.reshape(together.shape[1], -1), strict=True)
    if "probability" in columns:
        # A rank takes a quarter of the space, and is all that AUC and average precision read.
        _, columns["probability"] = np.unique(predictions["probability"], return_inverse=True)
    return pd.DataFrame(columns)


def _is_text(column: pd.Series) -> bool:
    return not is_numeric_dtype(column) and infer_dtype(column) != "mixed"


def _numbered_words(label: str, prediction: str) -> tuple[str, str]:
    """Number the words of one example: `get the name` and `get name of` become `0 1 2` and `0 2 3`.

    Each example starts from 0 again, so no word can be recovered, and all matches of words and n-grams remain.
    """
    numbers: dict[str, str] = {}

    def in_numbers(text: str) -> str:
        return " ".join(numbers.setdefault(word, str(len(numbers))) for word in text.split())

    return in_numbers(label), in_numbers(prediction)
