"""Clone pairs: ASTNN's pickled lists of them, and their split."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import Dataset, Options, split_groups
from codevecs.errors import InputError

_PANDAS = ("DataFrame", "BlockManager", "Index", "Int64Index", "RangeIndex", "_new_Index")


class _Part:
    """Stands in for each pandas class in a pickle. It keeps its arguments and runs nothing."""

    arguments: tuple[Any, ...]
    state: Any

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _FrameUnpickler(pickle.Unpickler):
    """Builds arrays and nothing else, so the file can neither run code nor depend on pandas's version."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("pandas.") and name in _PANDAS:
            return _Part
        allowed = {
            ("builtins", "slice"): slice,
            ("numpy", "dtype"): np.dtype,
            ("numpy", "ndarray"): np.ndarray,
            ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
        }
        if (module, name) not in allowed:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which a plain table does not need")
        return allowed[module, name]


def _read_frame(path: Path, kinds: Mapping[str, type]) -> pd.DataFrame:
    """A frame pickled as ASTNN's are. Its columns are taken by position, and get these names and types."""
    try:
        with path.open("rb") as file:
            manager = _FrameUnpickler(file).load().state["_data"].state[-1]["0.14.1"]
        names = np.array(list(kinds))
        columns = {
            str(name): list(map(kinds[name], values))
            for block in manager["blocks"]
            for name, values in zip(names[block["mgr_locs"]], block["values"], strict=True)
        }
        return pd.DataFrame(columns)[list(kinds)]
    except (pickle.UnpicklingError, AttributeError, EOFError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a table of {', '.join(kinds)} in ASTNN's format: {error}") from error


def read_pairs(path: Path) -> pd.DataFrame:
    return _read_frame(path, {"id1": int, "id2": int, "label": int})


def read_programs(path: Path) -> dict[int, str]:
    return _read_frame(path, {"id": int, "code": str, "label": int}).set_index("id")["code"].to_dict()


def pair_dataset(
    pairs: pd.DataFrame, code: Mapping[Any, str], language: str, options: Options, facts: dict[str, Any]
) -> Dataset:
    """`pairs` has `id1`, `id2`, `label` and any further columns. Its index gives each example's id."""
    codes, ids = pd.factorize(pd.concat([pairs["id1"], pairs["id2"]]), sort=True)
    first, second = codes.reshape(2, -1)
    programs = pd.DataFrame({"id": ids.astype(str), "code": [code[key] for key in ids], "language": language})
    examples = pairs.drop(columns=["id1", "id2"]).assign(
        id=pairs.index.astype(str),
        program=first,
        other=second,
        group=pairs["id1"].astype(str),
        other_group=pairs["id2"].astype(str),
    )
    if options["split_by"] == "pair":
        examples["split"] = split_groups(pairs.index, (3, 1, 1), options["seed"])
    else:
        # Only pairs within one side survive, so these shares of functions leave about 3:1:1 of pairs.
        sides = split_groups(programs["code"], (7, 4, 4), options["seed"])
        examples = examples.assign(split=sides[first])[sides[first] == sides[second]]
    return Dataset(programs, examples.reset_index(drop=True), facts)
