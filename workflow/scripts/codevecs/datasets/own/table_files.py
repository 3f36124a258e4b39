"""Read the tables of a folder as one: a file for each split, shards, or both."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath

import pandas as pd

from codevecs.datasets.own.rows import refuse_cells, usual_splits
from codevecs.datasets.own.split_names import SPLIT_WORD, splits_in
from codevecs.datasets.own.tables import TableReader
from codevecs.errors import InputError
from codevecs.io.table_rows import MissingColumns
from codevecs.io.tables import format_of

# The number at the end of a shard's name, as in `train_3.jsonl` and `train-00000-of-00002-1f0c9a.parquet`.
_SHARD_NUMBER = re.compile(r"[-_.]\d+-of-\d+(-[0-9a-f]+)?(?=\.)|(?:[-_.]|(?<=\*)|(?<=part))\d+(?=\.[a-z])")


def named_for_splits(names: list[str]) -> list[str]:
    """The files whose paths name a split, if there are some for training and some for another split."""
    found = [name for name in names if splits_in(name)]
    splits = splits_in(" ".join(found))
    return found if "train" in splits and len(splits) > 1 else []


def read_splits(folder: Path, names: list[str], reader: TableReader) -> dict[str, pd.DataFrame]:
    """The rows of each file, with the split that its path names."""
    tables = read_parts(folder, names, reader)
    for name, rows in tables.items():
        split = split_of_file(folder, name)
        if "split" in rows:
            mend = "The file's name says otherwise. Remove the column, or join the files into one."
            refuse_cells(rows["split"], usual_splits(rows["split"]) != split, mend)
        rows["split"] = split
    _refuse_folds(folder, tables)
    return tables


def split_of_file(folder: Path, name: str) -> str:
    split, *others = splits_in(name)
    if others:
        raise InputError(f"{folder / name} is named for more than one split. Rename it, or move it away.")
    return split


def read_parts(folder: Path, names: list[str], reader: TableReader) -> dict[str, pd.DataFrame]:
    """The rows of each file of the one table of examples that is among these."""
    return parts_that_fit(folder, names, reader.examples, "examples", "path")


def parts_that_fit(
    folder: Path, names: list[str], read: Callable[[Path], pd.DataFrame], what: str, option: str
) -> dict[str, pd.DataFrame]:
    """Read the files of the one table that has the columns that `read` needs. Tables without them are passed over."""
    tables: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    failures: dict[str, MissingColumns] = {}
    for name in names:
        try:
            rows = read(folder / name)
        except MissingColumns as error:
            failures[name] = error
        else:
            tables[_table_name(name)][name] = rows
    if not tables:
        # The largest file is the likeliest to be the one that the user meant.
        raise failures[max(failures, key=lambda name: (folder / name).stat().st_size)]
    if len(tables) > 1:
        first, second, *_ = (next(iter(parts)) for parts in tables.values())
        raise InputError(
            f"{folder} holds more than one table of {what}, such as {first} and {second}. "
            f"Give `{option}` one file, or a folder with one dataset whose files differ only in split and shard."
        )
    ((table_name, parts),) = tables.items()
    for name, failure in failures.items():
        # A split must not go missing because its file has other columns.
        splits = splits_in(" ".join(parts))
        is_only_file_of_split = splits and not splits_in(name) <= splits
        if _table_name(name) == table_name or is_only_file_of_split:
            raise failure
    return parts


def joined(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """All the files' rows. Where each file numbers its own examples, their ids get the file's name."""
    rows = pd.concat(parts.values()).fillna("")
    if "id" in rows and len(parts) > 1 and rows["id"].duplicated().any():
        files = [name for name, part in parts.items() for _ in range(len(part))]
        rows["id"] = [f"{file}:{key}" for file, key in zip(files, rows["id"], strict=True)]
    return rows


def _table_name(name: str) -> str:
    """What the files of one table have in common: their path without the split and the shard's number."""
    path = PurePosixPath(SPLIT_WORD.sub("*", name).lower())
    if "*" in str(path.parent) and "*" not in path.name:
        # A split's own folder may hold files of any names.
        return f"{path.parent}/{format_of(name)}"
    return str(path.parent / _SHARD_NUMBER.sub("", path.name))


def _refuse_folds(folder: Path, tables: dict[str, pd.DataFrame]) -> None:
    """The folds of a cross-validation are named as shards are, but joining them would train on the test set."""
    tests = [name for name in tables if "test" in splits_in(name)]
    if len(tests) < 2:
        return
    rows = pd.concat(tables.values())
    examples = pd.util.hash_pandas_object(rows.filter(["code", "other_code", "file", "other_file"]), index=False)
    if examples[rows["split"] == "test"].isin(examples[rows["split"] == "train"]).mean() > 0.5:
        raise InputError(
            f"{folder}: most examples of {tests[0]}, {tests[1]} and the like are also in the training files, so these "
            "are folds and not shards. Put each fold in a folder of its own, and make each a dataset."
        )
