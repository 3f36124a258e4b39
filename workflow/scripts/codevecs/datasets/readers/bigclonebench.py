"""ASTNN's sample of BigCloneBench. Label 0 is a non-clone, and 1 to 5 are the clone types."""

import csv
import io
import re
import zipfile
from pathlib import Path

import numpy as np

from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.pairs import pair_dataset, read_pairs
from codevecs.languages.files import decode, source_files
from codevecs.languages.grammars import JAVA_MEMBER


def _listed_functions(path: Path) -> dict[int, str]:
    with zipfile.ZipFile(path) as archive:
        text = "".join(decode(archive.read(name)) for name in archive.namelist())
    _, *parts = re.split(r"(?m)^FUNCTION_ID:\s*(\d+)\n", text)
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def _functions(path: Path) -> dict[int, str]:
    if path.suffix.lower() == ".tsv":
        csv.field_size_limit(2**31 - 1)
        rows = csv.reader(io.StringIO(decode(path.read_bytes())), delimiter="\t")
        return {int(row[0]): row[1] for row in rows if len(row) > 1 and row[0].isdigit()}
    wrapped = {int(Path(name).stem): text for name, text in source_files(path) if Path(name).stem.isdigit()}
    return {key: text[text.find("{") + 1 : text.rfind("}")] for key, text in wrapped.items()}


def read(files: Files, options: Options) -> Dataset:
    code = _listed_functions(files["more_functions"]) if "more_functions" in files else {}
    code |= _functions(files["functions"])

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
