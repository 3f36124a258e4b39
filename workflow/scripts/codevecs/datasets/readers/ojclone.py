"""ASTNN's OJClone pairs, over its own programs or laid over those of POJ-104.

In the second case, the pairs' ids fall in blocks, one for each class. Within its block an id stands for a
program, in name order.
"""

from typing import Any

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.pairs import pair_dataset, read_pairs, read_programs
from codevecs.datasets.readers.class_folders import distinct_programs
from codevecs.errors import InputError


def _lay_over(pairs: pd.DataFrame, files: Files, starts: np.ndarray) -> dict[Any, str]:
    """Replaces the pairs' ids by the names of programs, and gives their code."""
    classes = [distinct_programs(files["folder"] / str(number + 1)) for number in range(len(starts))]
    ids = pairs[["id1", "id2"]].to_numpy()
    blocks = np.searchsorted(starts, ids, side="right") - 1
    if (blocks < 0).any() or ((blocks[:, 0] == blocks[:, 1]) != pairs["label"]).any():
        raise InputError(f"`blocks` does not fit {files['pairs']}: the clones must be the pairs within one block.")
    names = [list(programs) for programs in classes]
    for side, column in enumerate(("id1", "id2")):
        places = zip(blocks[:, side], ids[:, side] - starts[blocks[:, side]], strict=True)
        pairs[column] = [names[block][place % len(names[block])] for block, place in places]
    return {name: text for programs in classes for name, text in programs.items()}


def read(files: Files, options: Options) -> Dataset:
    pairs = read_pairs(files["pairs"])
    code = (
        read_programs(files["programs"])
        if "programs" in files
        else _lay_over(pairs, files, np.array(options["blocks"]))
    )
    if lacking := {*pairs["id1"], *pairs["id2"]} - code.keys():
        raise InputError(f"{files['programs']} lacks {len(lacking)} of the pairs' programs, such as {min(lacking)}.")
    return pair_dataset(pairs, code, "cpp", options, {"pairs_listed": len(pairs), "clones": int(pairs["label"].sum())})
