"""Small datasets of a user's own, for the tests of the reader `examples`."""

import pandas as pd

from codevecs.config.settings import Mark
from codevecs.datasets.reader import READERS

SPLIT_SIZES = {"train": 12, "validation": 4, "test": 4}
CLEAN = pd.DataFrame(
    {
        "code": [f'int run{n}(int a) {{\n  return a + side{n % 2}("é, {n}");\n}}' for n in range(20)],
        "label": [n % 2 for n in range(20)],
        "split": [split for split, size in SPLIT_SIZES.items() for _ in range(size)],
    }
)


def read(path, task="classification", **options):
    """Without the checks on a dataset's size and classes, so that a few examples are enough."""
    given = {key: str(value) if key == "programs" else value for key, value in options.items()}
    reader = READERS.create("examples", {"task": task, "path": str(path), **given})
    return reader.read({option: type(path)(where) for option, where in reader.marked(Mark.SOURCE).items()})


def write(folder, files):
    """Each file's content is text, bytes, or a table that is saved in the format of its name."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            save_table(content, path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def save_table(table, path):
    if ".parquet" in path.name:
        table.to_parquet(path, index=False)
    elif ".xlsx" in path.name:
        table.to_excel(path, index=False)
    elif ".json" in path.name:
        table.to_json(path, orient="records", lines=".jsonl" in path.name)
    else:
        table.to_csv(path, sep="\t" if ".tsv" in path.name else ",", index=False)
    return path


def as_table(dataset):
    """Each example's code, label and split."""
    table = dataset.examples[["label", "split"]].copy()
    for name, column in {"code": "program", "other_code": "other"}.items():
        if column in dataset.examples:
            table[name] = dataset.programs["code"].to_numpy()[dataset.examples[column]]
    return table


def same_examples(dataset, expected):
    def rows(table):
        return sorted(table[list(expected)].astype(str).itertuples(index=False))

    return rows(as_table(dataset)) == rows(expected)
