"""DeepCom's methods and comments, as JSON Lines."""

from codevecs.datasets.comments import comment_dataset
from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.tables import read_json_lines


def read(files: Files, options: Options) -> Dataset:
    folder, candidates = files["folder"], []
    for path in sorted(path for path in folder.rglob("*") if path.suffix in (".json", ".jsonl")):
        for line, code, comment in read_json_lines(path, ["code", "nl"])[["code", "nl"]].itertuples():
            key = f"{path.relative_to(folder).as_posix()}:{line}"
            candidates.append((key, code, comment, key))
    return comment_dataset(candidates, options)
