"""A user's own examples for any task: a table with named columns, or a folder for each label."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from codevecs.datasets.comments import first_sentence
from codevecs.datasets.dataset import Dataset, Files, Options, split_groups
from codevecs.datasets.pairs import pair_dataset
from codevecs.io.tables import MissingColumns, read_table
from codevecs.errors import InputError
from codevecs.languages.files import decode
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.tree import parse

_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"} | dict.fromkeys(
    ("validation", "valid", "val", "dev"), "validation"
)
_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_ROLES = ("code", "other_code", "label", "split", "group", "id")


def _from_table(path: Path, options: Options) -> pd.DataFrame:
    needed = {"code", "label", *["other_code"] * (options["task"] == "clones"), *options["columns"]}
    names = {role: options["columns"].get(role, role).strip().lower() for role in _ROLES}
    try:
        table = read_table(path, [names[role] for role in _ROLES if role in needed])
    except MissingColumns as error:
        raise InputError(
            f"{error} If yours have other names, give them as `columns: {{code: ..., label: ...}}`."
        ) from error
    for name in set(names.values()) & set(table.columns[table.columns.duplicated()]):
        raise InputError(f"{path} has two columns called {name!r}. Rename one.")
    return pd.DataFrame({role: table[name] for role, name in names.items() if name in table})


def _from_folders(folder: Path) -> pd.DataFrame:
    """`<label>/<file>`, or `<split>/<label>/<file>` if every top folder is named as a split."""
    files = sorted(path.relative_to(folder) for path in folder.glob("*/**/*") if path.is_file())
    files = [path for path in files if not any(part.startswith((".", "__MACOSX")) for part in path.parts)]
    is_split = bool(files) and all(path.parts[0].lower() in _SPLITS and len(path.parts) > 2 for path in files)
    names = [path.as_posix() for path in files]
    rows = pd.DataFrame({"id": names, "label": [path.parts[is_split] for path in files]}, names, dtype=str)
    rows["code"] = [decode((folder / path).read_bytes()) for path in files]
    return rows.assign(split=[path.parts[0] for path in files]) if is_split else rows


def _truth(label: str) -> int | None:
    """A count of defects is positive from 1."""
    try:
        count = float(label)
    except ValueError:
        return _TRUTHS.get(label.lower())
    return int(count > 0) if count >= 0 and count.is_integer() else None


def _labels(rows: pd.DataFrame, options: Options, refuse: Callable[[pd.Series, str, str], None]) -> pd.Series:
    labels = rows["label"].str.strip()
    if options["task"] == "comments":
        return labels.map(lambda comment: " ".join(first_sentence(comment)))
    if options["task"] in ("authorship", "classification"):
        return labels
    if "positive" in options:
        return (labels.str.casefold() == str(options["positive"]).casefold()).astype(int)
    truths = labels.map(_truth)
    refuse(truths.isna(), "label", "Use 0 and 1, true and false, or yes and no, or name the `positive` label.")
    return truths.astype(int)


def _language(code: str, language: str) -> str:
    """A Java row may be a whole file or a bare member."""
    return JAVA_MEMBER if language == "java" and not re.search(r"(?m)^\s*(package|import)\s", code) else language


def _identity(code: str, language: str) -> str:
    """Programs with the same tokens are one program, and must not be on both sides of a split."""
    tokens = " ".join(parse(code, _language(code, language)).tokens())
    return hashlib.sha256(tokens.encode()).hexdigest()[:16]


def _units(rows: pd.DataFrame, language: str) -> np.ndarray:
    """Rows belong together if a chain of shared groups and shared programs joins them."""
    programs = pd.factorize(rows["code"].map(lambda code: _identity(code, language)))[0]
    groups = pd.factorize(rows["group"])[0] + len(rows) if "group" in rows else programs
    graph = sparse.coo_array((np.ones(len(rows)), (programs, groups)), (2 * len(rows),) * 2)
    return connected_components(graph, directed=False)[1][programs].astype(str)


def _pairs(rows: pd.DataFrame, options: Options) -> Dataset:
    texts = pd.concat([rows["code"], rows["other_code"]]).unique()
    identities = {code: _identity(code, options["language"]) for code in texts}
    pairs = rows[["label"]].assign(id1=rows["code"].map(identities), id2=rows["other_code"].map(identities))
    code, split_by = {key: text for text, key in identities.items()}, "pair" if "split" in rows else options["split_by"]
    dataset = pair_dataset(pairs.set_axis(rows["id"]), code, "", {**options, "split_by": split_by}, {"rows": len(rows)})
    return (
        replace(dataset, examples=dataset.examples.assign(split=rows["split"].to_numpy()))
        if "split" in rows
        else dataset
    )


def read(files: Files, options: Options) -> Dataset:
    path, task = files["path"], options["task"]
    if path.is_dir() and task in ("clones", "comments"):
        raise InputError(f"{path} is a folder, and the task {task} needs a table.")
    rows = _from_folders(path) if path.is_dir() else _from_table(path, options)
    if rows.empty:
        raise InputError(f"{path} holds no examples.")

    def refuse(bad: pd.Series, column: str, mend: str) -> None:
        for place in bad.index[bad][:1]:
            where = (
                path / place if path.is_dir() else f"{path}, {'row' if path.suffix == '.parquet' else 'line'} {place}"
            )
            raise InputError(f"{where}: `{column}` is {rows.at[place, column]!r}. {mend}")

    for column in rows:
        refuse(rows[column].str.strip() == "", column, "Fill it in, or remove the example.")
    if "id" in rows:
        refuse(rows["id"].duplicated(), "id", "An earlier example has the same.")
    else:
        rows["id"] = np.arange(1, len(rows) + 1).astype(str)
    if "split" in rows:
        splits = rows["split"].str.strip().str.lower().map(_SPLITS)
        refuse(splits.isna(), "split", "Use train, validation or test.")
        rows["split"] = splits
    rows["label"] = _labels(rows, options, refuse)

    if task == "clones":
        dataset = _pairs(rows, options)
    else:
        rows["group"] = _units(rows, options["language"])
        if "split" not in rows:  # a regression has no epoch to choose, so defects need no validation set
            rows["split"] = split_groups(rows["group"], (4, 0, 1) if task == "defects" else (3, 1, 1), options["seed"])
        dataset = Dataset.of_programs(rows[["id", "code", "label", "group", "split"]], "", {"rows": len(rows)})
    languages = [_language(code, options["language"]) for code in dataset.programs["code"]]
    return replace(dataset, programs=dataset.programs.assign(language=languages))
