"""Take out of a dataset what would let a model score by remembering its training set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import SPLITS, Dataset, programs_of
from codevecs.datasets.pairs import split_pairs

# The tasks whose published splits leak.
LEAKY_TASKS = ("clones", "comments")


def without_leaks(dataset: Dataset) -> Dataset:
    """Texts that differ only in white space count as the same."""
    texts = dataset.programs["code"].str.split().str.join(" ")
    if "other" in dataset.examples:
        return _split_by_function(dataset, texts)
    return _without_repeated_examples(dataset, texts)


def _split_by_function(dataset: Dataset, functions: pd.Series) -> Dataset:
    """Keep a split of pairs that has each function on one side only, and otherwise draw one."""
    function_ids, _ = pd.factorize(functions)
    in_each_split = [np.unique(function_ids[programs_of(dataset.examples, split)]) for split in SPLITS]
    if np.bincount(np.concatenate(in_each_split)).max() == 1:
        return dataset
    return split_pairs(dataset, "function", seed=1, functions=functions)


def _without_repeated_examples(dataset: Dataset, texts: pd.Series) -> Dataset:
    """Leave out the validation and test examples whose code and label stand together in training."""
    examples = dataset.examples
    pairs = pd.MultiIndex.from_arrays([texts.to_numpy()[examples["program"]], examples["label"]])
    is_training = (examples["split"] == "train").to_numpy()
    is_repeated = ~is_training & pairs.isin(pairs[is_training])
    dropped = [(key, "training has the same code and comment") for key in examples["id"][is_repeated]]
    return replace(
        dataset, examples=examples[~is_repeated].reset_index(drop=True), left_out=[*dataset.left_out, *dropped]
    )
