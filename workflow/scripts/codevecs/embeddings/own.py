"""Turn what a user names, a file, a folder or a model's id, into a column of a study or into vectors in memory."""

import difflib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from codevecs.config.settings import Mark
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.method import METHODS, Inputs, Method, save_embedding
from codevecs.errors import InputError
from codevecs.results.hashes import content_hash, digest
from codevecs.vectors.foreign import first_rows, read_vectors
from codevecs.vectors.neighbours import nearest
from codevecs.vectors.spelling import open_embedding

Location = str | os.PathLike[str]

# The name of a column that `codevecs compare` adds to a study starts with this.
GUEST_PREFIX = "own-"
# Before a model's id or folder, this names the model in context, and not its table.
ENCODER_PREFIX = "encoder:"

_MODEL_ID = re.compile(r"\w[\w.-]*/[\w.-]+")
_VECTOR_FILE_ENDING = re.compile(r"\.(txt|vec|bin|kv|model|emb|w2v|gz|bz2|xz|zip)$", re.IGNORECASE)
# Only this many keys are searched for a similar spelling, because difflib is slow.
_KEYS_TO_SUGGEST_FROM = 50_000


def column_for(location: Location, gensim: bool = False) -> dict[str, Any]:
    """The entry that the config would have under `embeddings` for these vectors. A model stands for its table."""
    if isinstance(location, str) and location.startswith(ENCODER_PREFIX) and not Path(location).exists():
        model = column_for(location.removeprefix(ENCODER_PREFIX))
        if model["method"] != "transformer":
            raise InputError(f"{location}: an encoder is a model's folder or id. Give a vector file by its name alone.")
        return model | {"method": "encoder"}
    path = Path(location).expanduser()
    if path.is_dir():
        return {"method": "transformer", "folder": str(path.resolve())}
    if path.exists():
        return {"method": "file", "path": str(path.resolve()), "gensim": gensim}
    text = os.fspath(location)
    # A mistyped path such as `data/vectors.txt` has the form of an id too, and should not start a download.
    looks_like_path = _VECTOR_FILE_ENDING.search(text) or path.parent.exists()
    if _MODEL_ID.fullmatch(text) and not looks_like_path:
        return {"method": "transformer", "model": text}
    raise InputError(f"{text} is not a file or a folder, nor a model's id such as microsoft/codebert-base.")


def _method_for(location: Location, gensim: bool = False) -> Method:
    settings = column_for(location, gensim)
    return METHODS.create(settings.pop("method"), settings)


def _local_inputs(method: Method) -> dict[str, Path]:
    """The file or the folder that the method reads, by the name of its setting. A model's id gives none."""
    return {setting: Path(path) for setting, path in method.marked(Mark.SOURCE).items()}


def column_name(location: Location) -> str:
    """A column's name for these vectors, such as `own-glove.txt-3fa2c1`.

    It depends on their name and content, and not on where they are. So moved vectors keep their column, and two files
    of one name get a column each.
    """
    method = _method_for(location)
    contents = []
    for path in _local_inputs(method).values():
        contents += [content_hash(part) for part in (path, *method.files_beside(path))]
    identity = digest(contents or os.fspath(location))

    kind = "encoder-" if isinstance(method, TextEncoder) else ""
    safe_name = re.sub(r"[^A-Za-z0-9_.-]+", "-", _short_name(location))
    return f"{GUEST_PREFIX}{kind}{safe_name}-{identity[:6]}"


def column_title(location: Location) -> str:
    """A model's table and the model as an encoder are two columns, and their titles say which."""
    kinds = {"file": "", "transformer": " (table)", "encoder": " (encoder)"}
    return _short_name(location) + kinds[column_for(location)["method"]]


def _short_name(location: Location) -> str:
    column = column_for(location)
    # A folder may be given as `.`, which has a name only once it is resolved. A link to a file keeps its own name.
    return Path(column.get("folder") or column.get("model") or location).name


def import_vectors(location: Location, gensim: bool, folder: Path) -> dict[str, Path]:
    """Store the vectors in `folder`, as the workflow would. Returns where the `vectors` and their `subwords` are."""
    method = _method_for(location, gensim)
    path = folder / "own.bin"
    save_embedding(method.build(Inputs(_local_inputs(method))), path)
    return {"vectors": path, "subwords": path.with_suffix(".subwords")}


@dataclass(frozen=True)
class Vectors:
    """A token table in memory. `vectors[token]` is a token's row."""

    keys: list[str]  # As the vocabulary spells them.
    rows: np.ndarray  # (keys, width)
    _find: Callable[[str], int | None] = field(repr=False)
    # For a table that has a tokeniser or n-grams, the entry of `embeddings` that reads it together with those.
    subword_column: dict[str, Any] | None = field(default=None, repr=False)

    def entry(self, token: str) -> int:
        """The number of a token's row."""
        row = self._find(token)
        if row is not None:
            return row
        message = f"{token!r} has no vector."
        similar_keys = difflib.get_close_matches(token, self.keys[:_KEYS_TO_SUGGEST_FROM], n=3)
        if similar_keys:
            message += f" Similar spellings: {', '.join(similar_keys)}."
        raise InputError(message)

    def __getitem__(self, token: str) -> np.ndarray:
        return self.rows[self.entry(token)]

    def similar(self, token: str, count: int = 10) -> list[str]:
        """The keys that are nearest to a token by cosine similarity, nearest first."""
        return nearest(self.keys, self.rows, self.entry(token), count)


def load_vectors(location: Location, gensim: bool = False) -> Vectors:
    """Load a vector file, or a Hugging Face encoder by its folder or id. Only with `gensim` is a file unpickled."""
    column = column_for(location, gensim)
    if column["method"] == "file":
        path = Path(column["path"])
        if not path.with_suffix(".subwords").is_dir():
            return _load_plain_file(path, gensim)
    return _load_as_stored(location, gensim)


def _load_plain_file(path: Path, gensim: bool) -> Vectors:
    """Keep the file's own keys and, as gensim does, the first row of one that is repeated."""
    keys, rows = read_vectors(path, gensim)
    by_spelling = first_rows(keys)
    if len(by_spelling) < len(keys):
        keys, rows = list(by_spelling), rows[list(by_spelling.values())]
        by_spelling = first_rows(keys)

    @cache
    def by_lower_case() -> dict[str, int]:
        return first_rows(key.lower() for key in keys)

    def find(token: str) -> int | None:
        """A token is found as it is spelled, or failing that in any case."""
        return by_spelling[token] if token in by_spelling else by_lower_case().get(token.lower())

    return Vectors(keys, rows, find)


def _load_as_stored(location: Location, gensim: bool) -> Vectors:
    """Import the vectors as the workflow does, so that a subword vocabulary finds tokens as it does in a run."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        stored = import_vectors(location, gensim, Path(folder))
        table = open_embedding(stored["vectors"], stored["subwords"])
        keys, rows = table.vectors.keys, table.vectors.all_rows()
        return Vectors(keys, rows, lambda token: table.entry(token.lower(), token), column_for(location, gensim))
