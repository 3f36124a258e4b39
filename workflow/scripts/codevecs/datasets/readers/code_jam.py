"""Google Code Jam submissions, named `<user>_<round>_<submission>_<problem>.java`."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.errors import InputError
from codevecs.syntax.files import java_files

_NAME = re.compile(r"(?P<user>[^/]+)_[0-9a-f]+_(?P<submission>[0-9a-f]+)_(?P<problem>[0-9a-f]+)\.java")
_MIN_CHARACTERS = 100  # without white space


def _last_submissions(folder: Path) -> dict[str, list[tuple[str, str]]]:
    """Each author's file name and code for each problem. Sub-folders hold machine rewrites, and are left out."""
    last: dict[tuple[str, str], tuple[int, str, str]] = {}
    for name, code in java_files(folder):
        if match := _NAME.fullmatch(name):
            key, entry = (match["user"], match["problem"]), (int(match["submission"], 16), name, code)
            last[key] = max(last.get(key, entry), entry)
    authors = defaultdict(list)
    for (user, _), (_, name, code) in sorted(last.items()):
        if len("".join(code.split())) >= _MIN_CHARACTERS:
            authors[user].append((name, code))
    return authors


def read(files: Files, options: Options) -> Dataset:
    authors, each = _last_submissions(files["folder"]), options["programs"]
    eligible = [user for user, programs in authors.items() if len(programs) >= each]
    if len(eligible) < options["authors"]:
        raise InputError(
            f"{files['folder']} has {len(eligible)} authors with {each} or more problems, "
            f"and `authors` asks for {options['authors']}."
        )
    splits = ["test", "validation" if options["validation"] else "train", *["train"] * (each - 2)]
    rng = np.random.default_rng(options["seed"])
    rows = [
        (*authors[user][index], user, user, split)
        for user in sorted(map(str, rng.choice(eligible, options["authors"], replace=False)))
        for index, split in zip(rng.permutation(len(authors[user])), splits, strict=False)
    ]
    frame = pd.DataFrame(rows, columns=["id", "code", "label", "group", "split"])
    return Dataset.of_programs(frame, "java", {"eligible_authors": len(eligible)})
