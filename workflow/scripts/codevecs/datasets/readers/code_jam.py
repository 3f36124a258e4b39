"""Google Code Jam submissions, named `<user>_<round>_<submission>_<problem>.java`."""

import re

from codevecs.datasets.authors import author_dataset
from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.languages.files import source_files

_NAME = re.compile(r"(?P<user>[^/]+)_[0-9a-f]+_(?P<submission>[0-9a-f]+)_(?P<problem>[0-9a-f]+)\.java")


def read(files: Files, options: Options) -> Dataset:
    """Each author's last submission for each problem. Sub-folders hold machine rewrites, and are left out."""
    last: dict[tuple[str, str], tuple[int, str, str]] = {}
    for name, code in source_files(files["folder"]):
        if match := _NAME.fullmatch(name):
            key, entry = (match["user"], match["problem"]), (int(match["submission"], 16), name, code)
            last[key] = max(last.get(key, entry), entry)
    return author_dataset(last, files["folder"], options)
