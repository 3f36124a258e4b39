"""Choose the examples that a run trains and validates on. No choice depends on the embedding or on the test set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from codevecs.datasets.encoded import Encoded
from codevecs.ragged import Ragged
from codevecs.symbols import SPECIALS, UNKNOWN


def with_fewer_labels(data: Encoded, labels: int, seed: int) -> Encoded:
    """Keep `labels` training examples, and as many for validation. 0 keeps all.

    Each class is drawn once before any is drawn twice, and from then on in proportion to its size.
    """
    if not labels:
        return data
    examples = data.examples
    shuffled = examples.sample(frac=1, random_state=np.random.default_rng(seed))
    classes = shuffled.groupby(["split", "label"])["label"]
    share_drawn_before = classes.cumcount() / classes.transform("size")
    in_order = shuffled.loc[share_drawn_before.sort_values(kind="stable").index]
    is_kept = (in_order["split"] == "test") | (in_order.groupby("split").cumcount() < labels)
    return replace(data, examples=examples[is_kept.sort_index()].reset_index(drop=True))


def folds_of(training: pd.DataFrame, count: int, seed: int) -> np.ndarray:
    """The fold of each training example. A group stays whole, and each fold gets its share of each class."""
    groups = training["group"]
    if groups.nunique() <= training["label"].nunique() < len(training) / 2:
        # The groups are the classes themselves, as authors are. A fold must not take a whole class out of training.
        groups = training["id"]
    shuffled = training.assign(group=groups).sample(frac=1, random_state=np.random.default_rng(seed))
    dealing_order = shuffled.drop_duplicates("group").sort_values("label", kind="stable")["group"]
    return pd.Index(dealing_order).get_indexer(groups) % count


def with_validation_set(data: Encoded, folds: int, seed: int) -> Encoded:
    """If there is no validation set, hold out a fold of the training set. Consecutive seeds take the folds in turn."""
    if len(data.split("validation")) > 0:
        return data
    training = data.split("train")
    held_out = training[folds_of(data.examples.iloc[training], folds, seed=0) == seed % folds]
    examples = data.examples.copy()
    examples.loc[examples.index[held_out], "split"] = "validation"
    return replace(data, examples=examples)


def with_training_vocabulary(data: Encoded, min_count: int) -> Encoded:
    """Turn each token that the training examples have fewer than `min_count` times into `<unk>`.

    This concerns the views of plain tokens. The others are never cut to fewer labels, and count only training already.
    """
    if "tokens" not in data.arrays:
        return data
    tokens = data.arrays["tokens"]
    training_programs = data.examples["program"].to_numpy()[data.split("train")]
    counts = np.bincount(tokens.take(training_programs).values, minlength=len(data.vocabulary))
    is_kept = counts >= min_count
    is_kept[: len(SPECIALS)] = True
    new_ids = np.where(is_kept, is_kept.cumsum() - 1, UNKNOWN).astype(tokens.values.dtype)
    vocabulary = data.vocabulary[is_kept].reset_index(drop=True)
    return replace(data, vocabulary=vocabulary, arrays={"tokens": Ragged(new_ids[tokens.values], tokens.offsets)})
