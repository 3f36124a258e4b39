"""Read ASTNN's sample of BigCloneBench."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.pairs import PairReader, pair_dataset, split_pairs
from codevecs.datasets.pickled_tables import read_pairs
from codevecs.datasets.program_files import FileEncoding, whole_files
from codevecs.datasets.reader import Files
from codevecs.errors import InputError
from codevecs.io.archives import ARCHIVE_ERRORS, members
from codevecs.io.separated import allow_long_cells
from codevecs.languages.files import decode
from codevecs.languages.grammars import JAVA_MEMBER

_FUNCTION_HEADER = re.compile(r"^FUNCTION_ID:\s*(\d+)\n", re.MULTILINE)


class BigCloneBench(PairReader):
    """ASTNN's sample of BigCloneBench. In its pairs, the label 0 is a non-clone, and 1 to 5 are the clone types."""

    own_metric = "type_weighted_f1"
    extra_columns = ("clone_type",)

    functions: Source
    """Holds `<id>.java`, each a function inside a wrapper class. It may also be a `.tsv` file of ids and code."""
    more_functions: Source | None = None
    """A zip of text in which `FUNCTION_ID` lines separate functions. It supplies those that `functions` lacks."""
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        code: dict[int, str] = {}
        if "more_functions" in files:
            code |= _listed_functions(files["more_functions"], self.encoding)
        if files["functions"].suffix.lower() == ".tsv":
            code |= _tabled_functions(files["functions"], self.encoding)
        else:
            code |= _wrapped_functions(files["functions"], self.encoding, left_out)

        listed = read_pairs(files["pairs"])
        has_code = listed["id1"].isin(code) & listed["id2"].isin(code)
        is_contradicted = _is_contradicted(listed)
        facts = {
            "pairs_listed": len(listed),
            "pairs_with_both_functions": int(has_code.sum()),
            "contradictory_rows_dropped": int((has_code & is_contradicted).sum()),
        }
        pairs = listed[has_code & ~is_contradicted]
        pairs = pairs.assign(clone_type=pairs["label"], label=(pairs["label"] > 0).astype(int))
        left_out += [(f"pair {key}", "its program is missing") for key in listed.index[~has_code]]
        contradicted = listed.index[has_code & is_contradicted]
        left_out += [(f"pair {key}", "it is listed both as a clone and as a non-clone") for key in contradicted]
        dataset = replace(pair_dataset(pairs, code, JAVA_MEMBER, facts), left_out=left_out)
        return split_pairs(dataset, self.split_by, self.seed)


def _is_contradicted(pairs: pd.DataFrame) -> pd.Series:
    """Whether a pair's functions, in either order, are listed both as clones and as non-clones."""
    lower = np.minimum(pairs["id1"], pairs["id2"])
    higher = np.maximum(pairs["id1"], pairs["id2"])
    is_clone = pairs["label"] > 0
    return is_clone.groupby([lower, higher]).transform("nunique") > 1


def _listed_functions(archive: Path, encoding: str) -> dict[int, str]:
    try:
        text = "".join(decode(member.content.read(), encoding) for member in members(archive))
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"{archive} cannot be read: {error}") from error
    # After the text before the first header, the parts alternate between an id and its function.
    parts = _FUNCTION_HEADER.split(text)[1:]
    return {int(key): function for key, function in zip(parts[::2], parts[1::2], strict=True)}


def _tabled_functions(path: Path, encoding: str) -> dict[int, str]:
    allow_long_cells()
    rows = csv.reader(io.StringIO(decode(path.read_bytes(), encoding)), delimiter="\t")
    return {int(row[0]): row[1] for row in rows if len(row) > 1 and row[0].isdigit()}


def _wrapped_functions(source: Path, encoding: str, left_out: LeftOut) -> dict[int, str]:
    """Each function is what stands between the outer braces of its file."""
    functions = {}
    for name, text in whole_files(source, encoding, left_out):
        key = Path(name).stem
        if key.isdigit():
            functions[int(key)] = text[text.find("{") + 1 : text.rfind("}")]
    return functions
