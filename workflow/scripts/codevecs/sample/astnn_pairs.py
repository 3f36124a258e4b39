"""Write pairs as ASTNN's files hold them: as a DataFrame that was pickled by the pandas of 2018.

Today's pandas cannot write that layout. So the classes here imitate the old ones' pickled state, and their names
are replaced by those of pandas in the finished pickle.
"""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

# The module of pandas in which each stand-in is looked up when the pickle is loaded.
_PANDAS_MODULES = {
    "DataFrame": "pandas.core.frame",
    "BlockManager": "pandas.core.internals",
    "Index": "pandas.core.indexes.base",
    "_new_Index": "pandas.core.indexes.base",
}


class Block(NamedTuple):
    """Columns that pandas stores together."""

    positions: slice | np.ndarray  # Which of the frame's columns they are.
    values: np.ndarray  # (columns, rows)


class BlockManager:
    def __init__(self, state: tuple[Any, ...]) -> None:
        self.state = state

    def __getstate__(self) -> tuple[Any, ...]:
        return self.state


class DataFrame:
    def __init__(self, manager: BlockManager) -> None:
        self._data = manager
        self._typ = "dataframe"
        self._metadata: list[str] = []


class Index:
    def __init__(self, values: Sequence[Any]) -> None:
        self.values = np.array(values, object)

    def __reduce__(self) -> tuple[Any, ...]:
        return _new_Index, (Index, {"data": self.values, "name": None})


def _new_Index() -> None:
    """Pandas rebuilds an index with a function of this name. A pickle holds only the name."""


def write_frame(path: Path, names: list[Any], blocks: Sequence[Block]) -> None:
    """Write a frame whose columns have these names, and whose rows are numbered from 0."""
    arrays = [values for _, values in blocks]
    columns = Index(names)
    axes = [columns, Index(range(arrays[0].shape[1]))]
    # The state holds the frame twice: in the layout that came with pandas 0.14.1, and in the one before it.
    layout = {"axes": axes, "blocks": [{"values": values, "mgr_locs": positions} for positions, values in blocks]}
    frame = DataFrame(BlockManager((axes, arrays, [columns], {"0.14.1": layout})))
    # Protocol 3 writes each class as two lines of text, its module and its name, so they are easy to replace.
    raw = pickle.dumps(frame, protocol=3)
    for name, module in _PANDAS_MODULES.items():
        raw = raw.replace(f"{__name__}\n{name}\n".encode(), f"{module}\n{name}\n".encode())
    path.write_bytes(raw.replace(b"numpy._core.", b"numpy.core."))


def write_pairs(path: Path, pairs: Sequence[tuple[int, int, int]]) -> None:
    """Write rows that hold the ids of two programs and the pair's label."""
    write_frame(path, ["id1", "id2", "label"], [Block(slice(0, 3, 1), np.array(pairs, object).T)])
