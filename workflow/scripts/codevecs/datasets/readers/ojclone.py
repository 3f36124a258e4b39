"""ASTNN's OJClone pairs, laid over the programs of POJ-104.

The pairs' ids fall in blocks, one for each class. Within its block an id stands for a program, in name order.
"""

import numpy as np

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.pairs import pair_dataset, read_pairs
from codevecs.datasets.readers.class_folders import distinct_programs
from codevecs.errors import InputError


def read(files: Files, options: Options) -> Dataset:
    pairs, starts = read_pairs(files["pairs"]), np.array(options["blocks"])
    classes = [distinct_programs(files["folder"] / str(number + 1)) for number in range(len(starts))]
    ids = pairs[["id1", "id2"]].to_numpy()
    blocks = np.searchsorted(starts, ids, side="right") - 1
    if (blocks < 0).any() or ((blocks[:, 0] == blocks[:, 1]) != pairs["label"]).any():
        raise InputError(f"`blocks` does not fit {files['pairs']}: the clones must be the pairs within one block.")
    names = [list(programs) for programs in classes]
    for side, column in enumerate(("id1", "id2")):
        places = zip(blocks[:, side], ids[:, side] - starts[blocks[:, side]], strict=True)
        pairs[column] = [names[block][place % len(names[block])] for block, place in places]
    code = {name: text for programs in classes for name, text in programs.items()}
    return pair_dataset(pairs, code, "cpp", options, {"pairs_listed": len(pairs), "clones": int(pairs["label"].sum())})
