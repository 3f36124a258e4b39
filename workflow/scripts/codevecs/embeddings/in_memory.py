"""Turn vectors or an encoder that a Python program holds into a column of a study."""

import itertools
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np

from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.method import Inputs
from codevecs.embeddings.own import Location, Vectors, column_for
from codevecs.errors import InputError
from codevecs.vectors.store import write_vectors


@runtime_checkable
class KeyedVectors(Protocol):
    """What is used of gensim's class of this name."""

    index_to_key: list[Any]
    vectors: np.ndarray


@runtime_checkable
class Encodes(Protocol):
    """Any encoder, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any: ...


AnyVectors = Location | Vectors | KeyedVectors | Mapping[str, Any] | Encodes

# The callers' encoders that are in use. A config can hold only their numbers.
_encoders: dict[int, Encodes] = {}
_numbers = itertools.count()


class InMemoryEncoder(TextEncoder):
    """An encoder that the calling program holds."""

    number: int

    def encode(self, texts: list[str], are_queries: bool, inputs: Inputs) -> np.ndarray:
        return _encoders[self.number].encode(texts)


@contextmanager
def column_of(vectors: AnyVectors, gensim: bool, folder: Path) -> Iterator[dict[str, Any]]:
    """The entry that the config would have under `embeddings`. Vectors in memory are written to a file in `folder`."""
    # A string has a method `encode` too.
    if isinstance(vectors, str | os.PathLike) or not isinstance(vectors, Encodes):
        yield _column_of_table(vectors, gensim, folder)
        return
    number = next(_numbers)
    _encoders[number] = vectors
    try:
        yield {"method": f"{__name__}:{InMemoryEncoder.__name__}", "number": number}
    finally:
        del _encoders[number]


def _column_of_table(vectors: object, gensim: bool, folder: Path) -> dict[str, Any]:
    if isinstance(vectors, str | os.PathLike):
        return column_for(vectors, gensim)
    if isinstance(vectors, Vectors) and vectors.subword_column is not None:
        # Its keys mean nothing without its tokeniser, so it is read again from where it came.
        return vectors.subword_column
    keys, given_rows = _keys_and_rows(vectors)
    try:
        rows = np.array(given_rows, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"vectors: they must all be numbers, and of one width. {error}") from error
    if rows.ndim != 2 or rows.size == 0 or not np.isfinite(rows).all():
        raise InputError("vectors: there must be at least one, and each must be a row of finite numbers.")
    path = folder / "vectors.bin"
    write_vectors(path, keys, rows)
    return column_for(path)


def _keys_and_rows(vectors: object) -> tuple[list[str], Any]:
    if isinstance(vectors, Vectors):
        return vectors.keys, vectors.rows
    if isinstance(vectors, KeyedVectors):
        return list(map(str, vectors.index_to_key)), vectors.vectors
    if isinstance(vectors, Mapping):
        return list(map(str, vectors)), list(vectors.values())
    raise InputError(
        f"vectors: a {type(vectors).__name__} is no embedding. Give a file, a model, gensim's KeyedVectors, "
        "a mapping from token to vector, or an object with `encode(list[str])`."
    )
