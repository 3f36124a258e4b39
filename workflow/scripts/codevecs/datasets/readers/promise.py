"""PROMISE defect labels, matched to the source of two releases: one to train on, and the next to test on."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.io.tables import read_table
from codevecs.errors import InputError
from codevecs.languages.files import source_files


def read_labels(path: Path) -> pd.DataFrame:
    """`name`, `label` and a `metric_*` column for each code metric."""
    table = read_table(path, ["name", "bug"])
    # Some copies start with a project's `name` and `version`; the class is the last `name`.
    table = table.loc[:, ~table.columns.duplicated(keep="last")]
    texts = table.drop(columns=["name", "version", ""], errors="ignore")
    numbers = texts.apply(pd.to_numeric, errors="coerce").astype(float)
    for line, column in numbers.isna().stack().loc[lambda bad: bad].index[:1]:
        raise InputError(f"{path}, line {line}: `{column}` is {texts.at[line, column]!r}. Write a number, such as 1.5.")
    metrics = numbers.drop(columns="bug").add_prefix("metric_")
    return pd.concat([table["name"], metrics], axis=1).assign(label=(numbers["bug"] > 0).astype(int))


def _release(labels: Path, source: Path, split: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows that match a file, and the classes of the rest."""
    by_name = defaultdict(list)
    for path, code in source_files(source):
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
