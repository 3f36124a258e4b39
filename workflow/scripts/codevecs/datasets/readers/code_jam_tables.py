"""Google Code Jam as Petrik and Chuda (2021) collected it: a CSV for each year, with a row for each submitted file."""

import csv

from codevecs.datasets.authors import author_dataset
from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.tables import MissingColumns

_COLUMNS = ["username", "task", "full_path", "flines"]


def read(files: Files, options: Options) -> Dataset:
    """One Java file for each author and problem: that of the last solution, and the longest if it has several.

    Solutions to a problem's small and large inputs are often one program, which could be on both sides of the split.
    """
    csv.field_size_limit(2**31 - 1)
    last: dict[tuple[str, str], tuple[tuple[str, int], str, str]] = {}
    for path in sorted(files["folder"].rglob("gcj*.csv")):
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = csv.DictReader((line.replace("\0", "") for line in file), restval="")
            if not set(_COLUMNS) <= set(rows.fieldnames or ()):
                raise MissingColumns(path, _COLUMNS, rows.fieldnames or ())
            for row in rows:
                if row["full_path"].lower().endswith(".java"):
                    key, code = (row["username"], f"{path.name}/{row['task']}"), row["flines"]
                    entry = (row.get("solution", ""), len(code)), "/".join([*key, row["full_path"]]), code
                    last[key] = max(last.get(key, entry), entry)
    return author_dataset(last, files["folder"], options)
