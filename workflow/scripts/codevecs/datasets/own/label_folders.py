"""Read examples whose label is the name of their folder."""

import posixpath
from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import LeftOut
from codevecs.datasets.own.split_names import splits_in
from codevecs.errors import InputError


def rows_of_folders(folder: Path, code: dict[str, str], left_out: LeftOut) -> pd.DataFrame:
    """The programs are at `<label>/<file>`, `<split>/<label>/<file>` or `<label>/<split>/<file>`."""
    if not code:
        raise InputError(f"{folder} holds no table, and no folders of programs.")
    # An unpacked archive often puts one more folder around everything.
    around = posixpath.commonpath([posixpath.dirname(name) for name in code])
    folders = {name: name.removeprefix(around).lstrip("/").split("/")[:-1] for name in code}
    split_depth = _split_depth(list(folders.values()))
    label_depth = 1 if split_depth == 0 else 0

    rows = {}
    for name, parts in folders.items():
        if len(parts) <= label_depth:
            left_out.append((name, "it is in no label's folder"))
        elif split_depth is None:
            rows[name] = {"label": parts[label_depth]}
        elif split := _split_at(parts, split_depth):
            rows[name] = {"label": parts[label_depth], "split": split}
        else:
            left_out.append((name, "it is in no split's folder"))
    if len(rows) < len(code) / 2:
        unplaced = next(name for name in code if name not in rows)
        raise InputError(
            f"{folder}: most programs, such as {unplaced}, have no label. Put them in a folder for each label, within "
            "a folder for each split if you have splits, or add a table with the columns `file` and `label`."
        )
    index = pd.MultiIndex.from_tuples([(str(folder / name), "") for name in rows])
    table = pd.DataFrame(list(rows.values()), index, dtype=str)
    return table.assign(id=list(rows), code=[code[name] for name in rows])


def _split_depth(folders: list[list[str]]) -> int | None:
    """The level whose folders are splits: one for training, and at least one other."""
    for depth in (0, 1):
        splits = {_split_at(parts, depth) for parts in folders} - {None}
        if "train" in splits and len(splits) > 1:
            return depth
    return None


def _split_at(parts: list[str], depth: int) -> str | None:
    splits = splits_in(parts[depth]) if depth < len(parts) else set()
    return splits.pop() if len(splits) == 1 else None
