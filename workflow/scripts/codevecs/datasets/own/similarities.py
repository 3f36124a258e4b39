"""Make a dataset of pairs of names, each with a number for how alike they are."""

from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import WORDS, Dataset, LeftOut
from codevecs.datasets.own.labels import MISSING
from codevecs.datasets.own.rows import places, refuse_cells
from codevecs.errors import InputError


def similarity_dataset(rows: pd.DataFrame, path: Path, left_out: LeftOut) -> Dataset:
    """Without a `split`, all pairs are for testing. A pair that has no rating is added to `left_out`."""
    ratings = rows["label"].str.strip()
    is_missing = ratings.str.lower().isin(["", *MISSING])
    # Where the separator is a semicolon, a spreadsheet writes a decimal comma.
    numbers = pd.to_numeric(ratings.str.replace(",", "."), errors="coerce").astype(float)
    refuse_cells(rows["label"], ~is_missing & ~np.isfinite(numbers), "Give a number for how alike the two are.")
    if is_missing.all():
        raise InputError(f"{path}: no pair has a rating. Is `label` the right column?")
    left_out += [(place, "it has no rating") for place in places(rows[is_missing])]
    rated = rows.assign(label=numbers)[~is_missing].reset_index(drop=True)

    names, texts = pd.factorize(pd.concat([rated["code"], rated["other_code"]]).str.strip())
    first, second = names.reshape(2, -1)
    examples = rated[["id", "label"]].assign(
        program=first, other=second, split=rated.get("split", "test"), group=rated.get("group", rated["id"])
    )
    programs = pd.DataFrame({"id": texts, "code": texts, "language": WORDS})
    return Dataset(programs, examples, {"rows": len(rows)}, left_out)
