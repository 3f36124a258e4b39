"""Split one table by lists of its examples, such as the train.txt beside CodeXGLUE's table of defects."""

from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import LeftOut
from codevecs.datasets.own.rows import places
from codevecs.datasets.own.table_files import split_of_file
from codevecs.errors import InputError
from codevecs.io.tables import read_lines


def read_lists(folder: Path, names: list[str], encoding: str) -> dict[str, list[str]]:
    """The entries of each text file, if all have one word on each line. Otherwise they are not lists."""
    lists = {}
    for name in names:
        lines = [line.strip() for line in read_lines(folder / name, encoding)]
        if any(len(line.replace(",", " ").replace(";", " ").split()) > 1 for line in lines):
            return {}
        lists[name] = list(filter(None, lines))
    return lists


def split_by_lists(rows: pd.DataFrame, lists: dict[str, list[str]], folder: Path, left_out: LeftOut) -> pd.DataFrame:
    """Give each row the split whose list has it. Rows that no list has are added to `left_out`."""
    if "split" in rows:
        raise InputError(f"{folder} has both a column of splits and lists such as {min(lists)}. Keep one of them.")
    keys = _keys(rows, {entry for entries in lists.values() for entry in entries}, folder)
    list_of_key: dict[str, str] = {}
    for name, entries in lists.items():
        for entry in entries:
            if list_of_key.setdefault(entry, name) != name:
                raise InputError(f"{folder}: {entry!r} is in both {list_of_key[entry]} and {name}. Keep it in one.")
    split_of_list = {name: split_of_file(folder, name) for name in lists}
    splits = keys.map(list_of_key).map(split_of_list)
    left_out += [(place, "no split's list has it") for place in places(rows[splits.isna()])]
    return rows.assign(split=splits)[splits.notna()]


def _keys(rows: pd.DataFrame, listed: set[str], folder: Path) -> pd.Series:
    """What the lists call each row: its id, its file, or its number if the lists hold every number from 0 or from 1."""
    for column in rows.columns.intersection(["id", "file"]):
        if listed <= set(rows[column]):
            return rows[column]
    for start in (0, 1):
        numbers = pd.Series(range(start, start + len(rows)), rows.index).astype(str)
        if "id" not in rows and listed == set(numbers):
            return numbers
    raise InputError(
        f"{folder}: the splits' lists hold neither the examples' ids nor the numbers of all {len(rows)} rows. "
        "Give the column that they refer to as `columns: {id: ...}`."
    )
