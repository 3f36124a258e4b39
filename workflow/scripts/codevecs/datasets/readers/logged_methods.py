"""A Java project's methods, labelled by whether they log, with the logging removed (Li et al. 2018)."""

import pandas as pd

from codevecs.datasets.dataset import Dataset, Files, Options, split_groups
from codevecs.datasets.logging_calls import clean_methods
from codevecs.datasets.project import written_files
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.tree import parse


def _token_lines(code: str) -> int:
    lines: set[int] = set()
    parse(code, JAVA_MEMBER, lines)
    return len(lines)


def read(files: Files, options: Options) -> Dataset:
    rows, facts, min_lines = [], {"methods": 0, "logged": 0}, options["min_lines"]
    too_large: list[str] = []
    for name, code in written_files(files["project"], too_large):
        for method in clean_methods(code):
            facts["methods"] += 1
            facts["logged"] += method.logged
            if method.code.count("\n") + 1 >= min_lines and _token_lines(method.code) >= min_lines:
                rows.append((f"{name}:{method.line}:{method.column}", method.code, int(method.logged), name))
    frame = pd.DataFrame(rows, columns=["id", "code", "label", "group"])
    frame["split"] = split_groups(frame["group"], (8, 1, 1), options["seed"])
    return Dataset.of_programs(frame, JAVA_MEMBER, {**facts, "too_large": too_large})
