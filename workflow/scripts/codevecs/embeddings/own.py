"""From what a user names, a file, a folder or a model's id, to a column of a study or to vectors in memory."""

import difflib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from codevecs.embeddings.method import Inputs, make_embedding
from codevecs.errors import InputError
from codevecs.results.hashes import digest
from codevecs.vectors.foreign import read_vectors
from codevecs.vectors.neighbours import nearest
from codevecs.vectors.spelling import open_embedding

Location = str | os.PathLike[str]
_FILE_NAME = re.compile(r"\.(txt|vec|bin|kv|model|emb|w2v|gz|bz2|xz|zip)$", re.IGNORECASE)


def column_for(location: Location, gensim: bool = False) -> dict[str, Any]:
    """The entry under the config's `embeddings`."""
    path, text = Path(location).expanduser(), os.fspath(location)
    if path.is_dir():
        return {"method": "transformer", "folder": str(path.resolve())}
    if path.exists():
        return {"method": "file", "path": str(path.resolve()), "gensim": gensim}
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", text) and not _FILE_NAME.search(text) and not path.parent.exists():
        return {"method": "transformer", "model": text}
    raise InputError(f"{text} is not a file or a folder, nor a model's id such as microsoft/codebert-base.")


def column_name(location: Location) -> str:
    """Never that of a built-in column, nor of another file with the same name."""
    column = column_for(location)
    stem = re.sub(r"[^A-Za-z0-9_.-]+", "-", Path(location).name)
    return f"own-{stem}-{digest(column)[:6]}"


def import_vectors(location: Location, gensim: bool, folder: Path) -> dict[str, Path]:
    """Into `folder`, as the workflow stores an embedding."""
    settings = column_for(location, gensim)
    method = settings.pop("method")
    files: dict[str, Path] = {key: Path(settings[key]) for key in ("path", "folder") if key in settings}
    out = {"vectors": folder / "own.bin", "subwords": folder / "own.subwords"}
    make_embedding(method, Inputs(files), settings, out | {"record": folder / "own.json"}, "")
    return out


@dataclass(frozen=True)
class Vectors:
    keys: list[str]  # as the vocabulary spells them
    rows: np.ndarray
    _find: Callable[[str], int | None] = field(repr=False)

    def entry(self, token: str) -> int:
        found = self._find(token)
        if found is None:
            close = difflib.get_close_matches(token, self.keys[:50_000], n=3)
            raise InputError(f"{token!r} has no vector." + (f" Similar spellings: {', '.join(close)}." * bool(close)))
        return found

    def __getitem__(self, token: str) -> np.ndarray:
        return self.rows[self.entry(token)]

    def similar(self, token: str, count: int = 10) -> list[str]:
        """By cosine, nearest first."""
        return nearest(self.keys, self.rows, self.entry(token), count)


def load_vectors(location: Location, gensim: bool = False) -> Vectors:
    """A vector file, or a Hugging Face encoder's folder or id. Only with `gensim` is a file unpickled."""
    column = column_for(location, gensim)
    if column["method"] == "file" and not Path(column["path"]).with_suffix(".subwords").is_dir():
        keys, rows = read_vectors(Path(column["path"]), gensim)
        backwards = list(enumerate(keys))[::-1]  # so that the first of equal keys wins
        exact, folded = {key: row for row, key in backwards}, {key.lower(): row for row, key in backwards}
        return Vectors(keys, rows, lambda token: exact.get(token, folded.get(token.lower())))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        stored = open_embedding(*import_vectors(location, gensim, Path(folder)).values())
        keys = stored.vectors.keys
        return Vectors(keys, stored.vectors.rows(range(len(keys))), lambda token: stored.whole(token.lower(), token))
