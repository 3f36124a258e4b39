"""Load a corpus's triples as integers. They stay in a temporary file, so memory grows only with the vocabularies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError

# The columns of a triple: a token, a path, and the token at the path's other end.
LEFT, PATH, RIGHT = range(3)
_COUNTING_BLOCK = 2**20


@dataclass(frozen=True)
class Triples:
    ids: np.ndarray  # (triples, 3)
    # The id of each token and of each path. Ids follow the order of these mappings.
    tokens: dict[str, int]
    paths: dict[str, int]

    def blocks(self, size: int) -> Iterator[np.ndarray]:
        """The rows of `ids`, this many at a time."""
        for start in range(0, len(self.ids), size):
            yield self.ids[start : start + size]

    def token_counts(self) -> np.ndarray:
        """How often each token occurs, at either end of a triple."""
        return self._count([LEFT, RIGHT], len(self.tokens))

    def path_counts(self) -> np.ndarray:
        return self._count([PATH], len(self.paths))

    def _count(self, columns: list[int], vocabulary_size: int) -> np.ndarray:
        counts = np.zeros(vocabulary_size, np.int64)
        for block in self.blocks(_COUNTING_BLOCK):
            for column in columns:
                counts += np.bincount(block[:, column], minlength=vocabulary_size)
        return counts


def commonest_first(counts: np.ndarray) -> np.ndarray:
    """The ids in order of falling count. Those with equal counts keep their order."""
    return np.argsort(-counts, kind="stable")


def load_triples(projects: list[Path], pattern: str = "*") -> Triples:
    """Read the projects' shards of triples, or only those shards whose names match `pattern`."""
    tokens: dict[str, int] = {}
    paths: dict[str, int] = {}
    with TemporaryFile() as file:
        for shard in _shards(projects, f"triples/{pattern}.parquet"):
            table = pq.read_table(shard, columns=["left", "path", "right"], use_threads=False)
            left = _to_ids(table["left"], tokens)
            path = _to_ids(table["path"], paths)
            right = _to_ids(table["right"], tokens)
            file.write(np.column_stack([left, path, right]).tobytes())
        if file.tell() == 0:
            raise InputError(f"{', '.join(map(str, projects))} has no method, and so no triple.")
        file.flush()
        # The memory map outlives the file object.
        ids = np.asarray(np.memmap(file, np.int32, "r")).reshape(-1, 3)
    return Triples(ids, tokens, paths)


def load_methods(projects: list[Path]) -> pd.DataFrame:
    """A row for each Java method, in the order of the `paths-*` triples.

    The columns are `name`, `regular`, the number of its triples (`paths`), and the row of the first one (`start`).
    """
    shards = _shards(projects, "methods/*.parquet")
    methods = pd.concat([pd.read_parquet(shard, columns=["name", "regular", "paths"]) for shard in shards])
    return methods.assign(start=methods["paths"].cumsum() - methods["paths"])


def _shards(projects: list[Path], pattern: str) -> list[Path]:
    return [shard for project in projects for shard in sorted(project.glob(pattern))]


def _to_ids(column: pa.ChunkedArray, vocabulary: dict[str, int]) -> np.ndarray:
    """The id of each value of a dictionary-encoded column. Values that are new are added to `vocabulary`."""
    array = column.combine_chunks()
    # A shard's dictionary also holds tokens that are in none of its triples, and those must not get an id.
    codes, used = pd.factorize(array.indices.to_numpy())
    ids = [vocabulary.setdefault(text, len(vocabulary)) for text in array.dictionary.take(used).to_pylist()]
    return np.array(ids, np.int32)[codes]
