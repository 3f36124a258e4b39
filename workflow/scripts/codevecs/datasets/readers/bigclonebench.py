"""ASTNN's sample of BigCloneBench. Label 0 is a non-clone, and 1 to 5 are the clone types."""

import re
import zipfile
from pathlib import Path

import numpy as np

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.pairs import pair_dataset, read_pairs
from codevecs.syntax.files import decode, java_files
from codevecs.syntax.grammars import JAVA_MEMBER


def _listed_functions(path: Path) -> dict[int, str]:
    with zipfile.ZipFile(path) as archive:
        text = "".join(decode(archive.read(name)) for name in archive.namelist())
    _, *parts = re.split(r"(?m)^FUNCTION_ID:\s*(\d+)\n", text)
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def read(files: Files, options: Options) -> Dataset:
    code = _listed_functions(files["more_functions"]) if "more_functions" in files else {}
    for name, text in java_files(files["functions"]):
        if Path(name).stem.isdigit():
            code[int(Path(name).stem)] = text[text.find("{") + 1 : text.rfind("}")]

    listed = read_pairs(files["pairs"])
    either_order = [np.minimum(listed["id1"], listed["id2"]), np.maximum(listed["id1"], listed["id2"])]
    contradictory = (listed["label"] > 0).groupby(either_order).transform("nunique") > 1
    present = listed["id1"].isin(code) & listed["id2"].isin(code)
    pairs = listed[present & ~contradictory]
    facts = {
        "pairs_listed": len(listed),
        "pairs_with_both_functions": int(present.sum()),
        "contradictory_rows_dropped": int((present & contradictory).sum()),
    }
    pairs = pairs.assign(clone_type=pairs["label"], label=(pairs["label"] > 0).astype(int))
    return pair_dataset(pairs, code, JAVA_MEMBER, options, facts)
