"""The draw of authors and their programs, for both forms of the Code Jam data."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import Dataset, Options
from codevecs.errors import InputError

_MIN_CHARACTERS = 100  # without white space

Submissions = Mapping[tuple[str, str], tuple[object, str, str]]  # by user and problem: its place in time, name, code


def author_dataset(last: Submissions, folder: Path, options: Options) -> Dataset:
    authors, each = defaultdict(list), options["programs"]
    for user, problem in sorted(last):
        _, name, code = last[user, problem]
        if len("".join(code.split())) >= _MIN_CHARACTERS:
            authors[user].append((name, code))
    eligible = [user for user, programs in authors.items() if len(programs) >= each]
    if len(eligible) < options["authors"]:
        raise InputError(
            f"{folder} has {len(eligible)} authors with {each} or more problems, "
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
