"""Read the pandas tables that ASTNN publishes as pickles, without letting them run code."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codevecs.errors import InputError

_PANDAS_NAMES = ("DataFrame", "BlockManager", "Index", "Int64Index", "RangeIndex", "_new_Index")
# All that an array needs, by the module and name under which a pickle asks for it.
_ARRAY_PARTS = {
    ("builtins", "slice"): slice,
    ("numpy", "dtype"): np.dtype,
    ("numpy", "ndarray"): np.ndarray,
    # This function has moved between versions of numpy, so it is taken from the way that an array pickles itself.
    ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
}


class _Placeholder:
    """Takes the place of each pandas class in a pickle. It keeps the object's state, and runs nothing."""

    state: Any

    def __init__(self, *arguments: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _TableUnpickler(pickle.Unpickler):
    """Builds arrays and nothing else, so the file can neither run code nor depend on the version of pandas."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("pandas.") and name in _PANDAS_NAMES:
            return _Placeholder
        if (module, name) not in _ARRAY_PARTS:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which a plain table does not need")
        return _ARRAY_PARTS[module, name]


def read_pairs(path: Path) -> pd.DataFrame:
    """A list of clone pairs, with the columns `id1`, `id2` and `label`."""
    return _read_table(path, {"id1": int, "id2": int, "label": int})


def read_programs(path: Path) -> dict[int, str]:
    """The code of each program, by its id."""
    return _read_table(path, {"id": int, "code": str, "label": int}).set_index("id")["code"].to_dict()


def _read_table(path: Path, types: Mapping[str, type]) -> pd.DataFrame:
    """The table's columns are taken by position, and are given these names and types."""
    names = np.array(list(types))
    try:
        columns = {}
        for block in _read_blocks(path):
            for name, values in zip(names[block["mgr_locs"]], block["values"], strict=True):
                columns[str(name)] = list(map(types[name], values))
        return pd.DataFrame(columns)[list(types)]
    except (pickle.UnpicklingError, AttributeError, EOFError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a table of {', '.join(types)} in ASTNN's format: {error}") from error


def _read_blocks(path: Path) -> list[dict[str, Any]]:
    """Pandas stores columns of one type as a block: their positions (`mgr_locs`) and `values`, (columns, rows)."""
    with path.open("rb") as file:
        table = _TableUnpickler(file).load()
    block_manager = table.state["_data"]
    return block_manager.state[-1]["0.14.1"]["blocks"]
