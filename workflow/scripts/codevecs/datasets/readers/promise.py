"""PROMISE defect labels, matched to the source of two releases: one to train on, and the next to test on."""

import csv
import io
from collections import defaultdict
from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.errors import InputError
from codevecs.syntax.files import decode, java_files


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, which is the first row with `name` and `bug`, and the rows below it with their line numbers."""
    text = decode(path.read_bytes())
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator)
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
        for place, (_, row) in enumerate(rows):
            header = [cell.lower() for cell in row]
            if {"name", "bug"} <= set(header):
                return header, rows[place + 1 :]
    raise InputError(f"{path} has no header row with the columns `name` and `bug`, or is not saved as UTF-8.")


def read_labels(path: Path) -> pd.DataFrame:
    """`name`, `label` and a `metric_*` column for each code metric."""
    header, rows = _table(path)
    # Some copies start with a project's `name` and `version`; the class is the last `name`.
    name = len(header) - 1 - header[::-1].index("name")
    numeric = [place for place in range(len(header)) if header[place] not in ("name", "version", "")]
    records = []
    for line, row in rows:
        try:
            records.append([row[name], *(float(row[place]) for place in numeric)])
        except (ValueError, IndexError) as error:
            raise InputError(f"{path}, line {line}: expected a class and {len(numeric)} numbers ({error}).") from error
    frame = pd.DataFrame(records, columns=["name", *(f"metric_{header[place]}" for place in numeric)])
    return frame.assign(label=(frame["metric_bug"] > 0).astype(int)).drop(columns="metric_bug")


def _release(labels: Path, source: Path, split: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows that match a file, and the classes of the rest."""
    by_name = defaultdict(list)
    for path, code in java_files(source):
        by_name[Path(path).name].append((f"/{path}", code))

    def code_of(name: str) -> str | None:
        ending = f"/{name.replace('.', '/')}.java"
        matches = [(path, code) for path, code in by_name[Path(ending).name] if path.endswith(ending)]
        matches.sort(key=lambda match: ("/src/main/" not in match[0] and "/src/java/" not in match[0], match[0]))
        return matches[0][1] if matches else None

    rows = read_labels(labels)
    rows = rows.assign(id=split + ":" + rows["name"], group=rows["name"], code=rows["name"].map(code_of), split=split)
    found = rows["code"].notna()
    if not found.any():
        raise InputError(f"No class in {labels} has a file in {source}.")
    return rows[found].drop(columns="name"), rows.loc[~found, "name"].tolist()


def read(files: Files, options: Options) -> Dataset:
    releases = {split: _release(files[f"{split}_labels"], files[f"{split}_code"], split) for split in ("train", "test")}
    facts = {f"{split}_without_file": missing for split, (_, missing) in releases.items()}
    return Dataset.of_programs(pd.concat([rows for rows, _ in releases.values()]), "java", facts)
