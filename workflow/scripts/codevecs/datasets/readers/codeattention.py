"""Allamanis et al.'s (2016) own dataset: for each project, a JSON array of methods to train on and one to test on."""

import json
from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options, split_groups
from codevecs.errors import InputError

_MARKS = {"<id>", "</id>", "<sentence_start>", "<sentence_end>", "<sentence_end/>"}


def _words(tokens: list[str]) -> str:
    """A literal is one token, even if it holds spaces."""
    return " ".join("␣".join(token.lower().split()) for token in tokens if token.lower() not in _MARKS).strip()


def _methods(folder: Path, name: str) -> pd.DataFrame:
    path = next(iter(sorted(folder.rglob(name))), None)
    if path is None:
        raise InputError(f"{folder} holds no {name}.")
    try:
        records = json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
        rows = [
            (f"{name}:{n}", _words(one["tokens"]), _words(one["name"]), one["filename"])
            for n, one in enumerate(records)
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not an array of objects with `filename`, `name` and `tokens`: {error}") from error
    return pd.DataFrame(rows, columns=["id", "code", "label", "file"]).query("code != '' and label != ''")


def read(files: Files, options: Options) -> Dataset:
    train, test = (
        _methods(files["folder"], f"{options['name']}_{part}_methodnaming.json") for part in ("train", "test")
    )
    # `filename` may go on, after the file's own name, with the method's.
    split = split_groups(train["file"].str.replace(r"(?<=\.java):.*", "", regex=True), (65, 5, 0), options["seed"])
    frame = pd.concat([train.assign(split=split), test.assign(split="test")], ignore_index=True)
    return Dataset.of_programs(frame.assign(group=frame["id"]), "subtokens", {"methods": len(frame)})
