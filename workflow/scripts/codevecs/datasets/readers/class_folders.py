"""A folder of programs for each class, as POJ-104 has."""

from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options, split_groups
from codevecs.errors import InputError
from codevecs.languages.files import decode


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))


def distinct_programs(folder: Path) -> dict[str, str]:
    """By `<class>/<file>`. Copies are dropped, since one could land on each side of a split."""
    first: dict[bytes, str] = {}
    for path in filter(Path.is_file, _visible(folder)):
        first.setdefault(path.read_bytes(), f"{folder.name}/{path.name}")
    if not first:
        raise InputError(f"{folder} should hold the programs of one class, and holds none.")
    return {name: decode(raw) for raw, name in first.items()}


def read(files: Files, options: Options) -> Dataset:
    folders = list(filter(Path.is_dir, _visible(files["folder"])))
    rows = pd.DataFrame(
        [(name, code, folder.name) for folder in folders for name, code in distinct_programs(folder).items()],
        columns=["id", "code", "label"],
    )
    rows = rows.assign(group=rows["id"], split=split_groups(rows["id"], (3, 1, 1), options["seed"]))
    return Dataset.of_programs(rows, options["language"], {"classes": len(folders)})
