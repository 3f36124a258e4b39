"""DeepCom's methods and comments, as JSON Lines."""

from dataclasses import replace

import numpy as np

from codevecs.datasets.comments import comment_dataset
from codevecs.datasets.dataset import SPLITS, Dataset, Files, Options
from codevecs.io.tables import read_json_lines
from codevecs.errors import InputError

_PARTS = dict(zip(("train", "valid", "test"), SPLITS, strict=True))


def read(files: Files, options: Options) -> Dataset:
    folder, candidates, split_of = files["folder"], [], {}
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".json", ".jsonl"))
    if options["split"] == "files":
        # Training comes first, so that it is the other copy of a duplicate that is dropped.
        paths = [path for part in _PARTS for path in paths if path.stem == part]
        if [path.stem for path in paths] != list(_PARTS):
            raise InputError(
                f"With `split: files`, {folder} must hold one each of train.json, valid.json and test.json."
            )
    for path in paths:
        for line, code, comment in read_json_lines(path, ["code", "nl"])[["code", "nl"]].itertuples():
            key = f"{path.relative_to(folder).as_posix()}:{line}"
            candidates.append((key, code, comment, key))
            split_of[key] = _PARTS.get(path.stem)
    dataset = comment_dataset(candidates, options)
    examples = dataset.examples
    if options["split"] == "files":
        examples = examples.assign(split=examples["id"].map(split_of))
    if options["held_out"]:
        drawn = examples.sample(frac=1, random_state=np.random.default_rng(options["seed"]))
        spare = (drawn["split"] != "train") & (drawn.groupby("split").cumcount() >= options["held_out"])
        rows = examples.assign(code=dataset.programs["code"]).drop(drawn.index[spare])
        return Dataset.of_programs(rows, dataset.programs["language"].iloc[0], dataset.facts)
    return replace(dataset, examples=examples)
