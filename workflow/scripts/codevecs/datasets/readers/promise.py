"""Read PROMISE's defect labels, and match them to the source of their releases."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.program_files import FileEncoding, whole_files
from codevecs.datasets.reader import Files, Reader
from codevecs.errors import InputError
from codevecs.io.tables import read_table


class Release(NamedTuple):
    examples: pd.DataFrame  # The labelled classes that have a file.
    without_file: list[str]  # The names of the others.
    left_out: LeftOut


class Promise(Reader):
    """PROMISE's defect labels, matched to the source of two releases: one to train on, and the next to test on."""

    for_task = "defects"

    train_labels: Source
    """The earlier release's table, with each class's `name`, its number of defects in `bug`, and its code metrics."""
    train_code: Source
    """The earlier release's source, as a folder or an archive."""
    test_labels: Source
    """The later release's table."""
    test_code: Source
    """The later release's source."""
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        training = _read_release(files["train_labels"], files["train_code"], "train", self.encoding)
        test = _read_release(files["test_labels"], files["test_code"], "test", self.encoding)
        facts = {"train_without_file": training.without_file, "test_without_file": test.without_file}
        examples = pd.concat([training.examples, test.examples])
        return Dataset.of_programs(examples, "java", facts, [*training.left_out, *test.left_out])


def read_labels(path: Path, encoding: str = UTF_8) -> pd.DataFrame:
    """A row for each class, with its `name`, its `label` and a column `metric_<name>` for each code metric."""
    table = read_table(path, ["name", "bug"], encoding=encoding)
    # Some copies start with the project's `name` and `version`. The class is in the last column called `name`.
    table = table.loc[:, ~table.columns.duplicated(keep="last")]
    texts = table.drop(columns=["name", "version", ""], errors="ignore")
    numbers = texts.apply(pd.to_numeric, errors="coerce").astype(float)
    bad_cells = np.argwhere(numbers.isna().to_numpy())
    if len(bad_cells):
        row, column = bad_cells[0]
        raise InputError(
            f"{path}, {table.index.name} {texts.index[row]}: `{texts.columns[column]}` is {texts.iat[row, column]!r}. "
            "Write a number, such as 1.5."
        )
    metrics = numbers.drop(columns="bug").add_prefix("metric_")
    return pd.concat([table["name"], metrics], axis=1).assign(label=(numbers["bug"] > 0).astype(int))


def _read_release(labels: Path, source: Path, split: str, encoding: str) -> Release:
    left_out: LeftOut = []
    by_file_name = defaultdict(list)
    for path, code in whole_files(source, encoding, left_out):
        by_file_name[Path(path).name].append((f"/{path}", code))

    def code_of(class_name: str) -> str | None:
        ending = f"/{class_name.replace('.', '/')}.java"
        matches = [(path, code) for path, code in by_file_name[Path(ending).name] if path.endswith(ending)]
        if not matches:
            return None
        # A release may hold several copies of a class. The one among its main sources is preferred.
        _, code = min(matches, key=lambda match: (not _is_main_source(match[0]), match[0]))
        return code

    rows = read_labels(labels, encoding)
    names = rows["name"]
    rows = rows.drop(columns="name").assign(id=f"{split}:" + names, group=names, code=names.map(code_of), split=split)
    has_file = rows["code"].notna()
    if not has_file.any():
        raise InputError(f"No class in {labels} has a file in {source}.")
    without_file = names[~has_file].tolist()
    left_out += [(f"{split}:{name}", "the class has no file") for name in without_file]
    return Release(rows[has_file], without_file, left_out)


def _is_main_source(path: str) -> bool:
    return "/src/main/" in path or "/src/java/" in path
