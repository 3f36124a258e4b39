"""Make a dataset of a user's clone pairs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import SPLITS, Dataset
from codevecs.datasets.own.copies import fingerprint
from codevecs.datasets.pairs import SHARES_OF_PAIRS, SplitBy, pair_dataset, split_pairs, without_pairs
from codevecs.datasets.splits import split_groups


def clone_dataset(rows: pd.DataFrame, language: str, split_by: SplitBy, seed: int) -> Dataset:
    """Each distinct text is a program. Those with the same tokens count as one function in splits and resamples."""
    numbers, texts = pd.factorize(pd.concat([rows["code"], rows["other_code"]]))
    first, second = numbers.reshape(2, -1)
    functions = pd.Series([fingerprint(text, language) for text in texts])
    pairs = rows.filter(["label", "split"]).assign(id1=first, id2=second).set_axis(rows["id"])
    dataset = pair_dataset(pairs, dict(enumerate(texts)), language, {"rows": len(rows)})
    dataset = replace(dataset, programs=dataset.programs.assign(id=_first_uses(rows["id"], first, second)))

    examples = dataset.examples
    if "group" in rows:
        # The user's groups are what is resampled, in place of the two functions.
        examples = examples.drop(columns="other_group").assign(group=rows["group"].to_numpy())
    else:
        examples = examples.assign(group=functions.to_numpy()[first], other_group=functions.to_numpy()[second])
    dataset = replace(dataset, examples=examples)
    if "split" in rows:
        return dataset
    if "group" in rows:
        return _split_by_group(dataset, functions, split_by, seed)
    return split_pairs(dataset, split_by, seed, functions)


def _first_uses(pair_ids: pd.Series, first: np.ndarray, second: np.ndarray) -> list[str]:
    """A name for each program, by which the user can find it: a pair that has it, and its side."""
    _, places = np.unique(np.concatenate([first, second]), return_index=True)
    ids = pair_ids.to_numpy()
    return [f"{ids[place % len(ids)]}:{'code' if place < len(ids) else 'other_code'}" for place in places]


def _split_by_group(dataset: Dataset, functions: pd.Series, split_by: SplitBy, seed: int) -> Dataset:
    """Deal out whole groups. With `function`, a function that is in several stays only in the first of their splits."""
    examples = dataset.examples.assign(split=split_groups(dataset.examples["group"], SHARES_OF_PAIRS, seed))
    dataset = replace(dataset, examples=examples)
    if split_by == "pair":
        return dataset
    function_ids, _ = pd.factorize(functions)
    of_pairs = function_ids[examples[["program", "other"]].to_numpy()]  # (pairs, 2)
    splits = pd.Index(SPLITS).get_indexer(examples["split"])
    first_split = np.full(len(functions), len(SPLITS))
    np.minimum.at(first_split, of_pairs, splits[:, None])
    return without_pairs(dataset, first_split[of_pairs].min(axis=1) < splits)
