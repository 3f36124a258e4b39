"""Write pairs as ASTNN's files hold them: a frame in the pickle layout of the pandas of 2018."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np


class DataFrame:
    def __init__(self, manager: "BlockManager") -> None:
        self._data, self._typ, self._metadata = manager, "dataframe", list[str]()


class BlockManager:
    def __init__(self, state: tuple[Any, ...] = ()) -> None:
        self.state = state

    def __getstate__(self) -> tuple[Any, ...]:
        return self.state


class Index:
    def __init__(self, values: Any) -> None:
        self.values = np.array(values, object)

    def __reduce__(self) -> tuple[Any, ...]:
        return _new_Index, (Index, {"data": self.values, "name": None})


def _new_Index() -> None:
    """Only its name is written."""


_HOMES = {"DataFrame": "frame", "BlockManager": "internals", "Index": "indexes.base", "_new_Index": "indexes.base"}


def write_frame(path: Path, names: list[Any], blocks: list[tuple[Any, np.ndarray]]) -> None:
    """Each block is the places of its columns, and their values with a row for each."""
    axes, values = [Index(names), Index(range(blocks[0][1].shape[1]))], [block for _, block in blocks]
    layout = {"0.14.1": {"axes": axes, "blocks": [{"values": block, "mgr_locs": places} for places, block in blocks]}}
    # Protocol 3 gives each class as two lines of text, so the stand-ins above can be renamed.
    raw = pickle.dumps(DataFrame(BlockManager((axes, values, axes[:1], layout))), protocol=3)
    for name, home in _HOMES.items():
        raw = raw.replace(f"{__name__}\n{name}\n".encode(), f"pandas.core.{home}\n{name}\n".encode())
    path.write_bytes(raw.replace(b"numpy._core.", b"numpy.core."))


def write_pairs(path: Path, pairs: list[tuple[int, int, int]]) -> None:
    write_frame(path, ["id1", "id2", "label"], [(slice(0, 3, 1), np.array(pairs, object).T)])
