"""A corpus's triples as integers in a temporary file, so that memory grows only with the vocabularies."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError

LEFT, PATH, RIGHT = range(3)


@dataclass(frozen=True)
class Triples:
    ids: np.ndarray  # a row for each triple: left, path, right
    tokens: dict[str, int]
    paths: dict[str, int]

    def blocks(self, size: int = 2**20) -> Iterator[np.ndarray]:
        return (self.ids[start : start + size] for start in range(0, len(self.ids), size))

    def counts(self) -> tuple[np.ndarray, np.ndarray]:
        """Of the tokens, at either end, and of the paths."""
        tokens, paths = np.zeros(len(self.tokens), np.int64), np.zeros(len(self.paths), np.int64)
        for block in self.blocks():
            tokens += np.bincount(block[:, [LEFT, RIGHT]].ravel(), minlength=len(tokens))
            paths += np.bincount(block[:, PATH], minlength=len(paths))
        return tokens, paths


def _numbered(column: pa.ChunkedArray, index: dict[str, int]) -> np.ndarray:
    array = column.combine_chunks()
    # A shard's dictionary also holds tokens that are in none of its triples.
    codes, used = pd.factorize(array.indices.to_numpy())
    ids = [index.setdefault(text, len(index)) for text in array.dictionary.take(used).to_pylist()]
    return np.array(ids, np.int32)[codes]


def load_triples(projects: list[Path], pattern: str = "*") -> Triples:
    tokens: dict[str, int] = {}
    paths: dict[str, int] = {}
    with TemporaryFile() as file:
        for project in projects:
            for shard in sorted(project.glob(f"triples/{pattern}.parquet")):
                table = pq.read_table(shard, columns=["left", "path", "right"], use_threads=False)
                columns = map(_numbered, table.columns, (tokens, paths, tokens))
                file.write(np.column_stack(list(columns)).tobytes())
        if not file.tell():
            raise InputError(f"{', '.join(map(str, projects))} has no method, and so no triple.")
        file.flush()
        return Triples(np.asarray(np.memmap(file, np.int32, "r")).reshape(-1, 3), tokens, paths)


def load_methods(projects: list[Path]) -> pd.DataFrame:
    """`name`, `regular`, and the `start` and the number of `paths` of each method in the `paths-*` triples."""
    shards = [shard for project in projects for shard in sorted(project.glob("methods/*.parquet"))]
    methods = pd.concat([pd.read_parquet(shard, columns=["name", "regular", "paths"]) for shard in shards])
    return methods.assign(start=methods["paths"].cumsum() - methods["paths"])
