"""Read CoSQA's code search task."""

import json

import pandas as pd

from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.rankings import search_dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.errors import InputError
from codevecs.io.tables import read_table

_FUNCTIONS = "code_idx_map.txt"
_QUERIES = {"test": "cosqa-retrieval-test-500.json", "validation": "cosqa-retrieval-dev-500.json"}


class CoSqa(Reader):
    """Web queries, each with the Python function that answers it (Huang et al. 2021). Docstrings stay in."""

    for_task = "search"

    folder: Source
    """Holds code_idx_map.txt, and the files of 500 test and 500 development queries."""

    def read(self, files: Files) -> Dataset:
        path = files["folder"] / _FUNCTIONS
        try:
            code_of = {str(number): code for code, number in json.loads(path.read_bytes()).items()}
        except (ValueError, AttributeError) as error:
            raise InputError(f"{path} should be a JSON object from each function to its number: {error}") from error
        parts = []
        for split, name in _QUERIES.items():
            queries = read_table(files["folder"] / name, ["idx", "doc", "retrieval_idx"], optional=[])
            code = queries["retrieval_idx"].map(code_of)
            if code.isna().any():
                raise InputError(f"{files['folder'] / name} asks for a function that {path} lacks.")
            parts.append(pd.DataFrame({"id": queries["idx"], "code": code, "label": queries["doc"], "split": split}))
        parts.append(pd.DataFrame({"id": list(code_of), "code": list(code_of.values()), "label": "", "split": "train"}))
        rows = pd.concat(parts, ignore_index=True).assign(language="python")
        return search_dataset(rows, seed=0, facts={"functions": len(code_of)}, left_out=[])
