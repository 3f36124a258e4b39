"""Make logging examples from a Java project."""

import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Count, Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.logging_removal import clean_methods
from codevecs.datasets.program_files import FileEncoding
from codevecs.datasets.project import java_trees, project_files
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.tree import parse


class LoggedMethods(Reader):
    """A Java project's methods, labelled by whether they log, with the logging removed (Li et al. 2018)."""

    for_task = "logging"

    project: Source
    """The project's source, as a folder or an archive. Its tests and generated stubs are left out."""
    seed: SplitSeed = 1
    min_lines: Count = 8
    """A method is kept if this many of its lines hold a token once its logging is removed."""
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        rows = []
        counts = {"methods": 0, "logged": 0}
        for file, tree in java_trees(project_files(files["project"], self.encoding, left_out), left_out):
            for method in clean_methods(tree):
                counts["methods"] += 1
                if method.logged:
                    counts["logged"] += 1
                if self._is_long_enough(method.code):
                    rows.append((f"{file}:{method.line}:{method.column}", method.code, int(method.logged), file))
        examples = pd.DataFrame(rows, columns=["id", "code", "label", "group"])
        examples["split"] = split_groups(examples["group"], Shares(train=8, validation=1, test=1), self.seed)
        return Dataset.of_programs(examples, JAVA_MEMBER, counts, left_out)

    def _is_long_enough(self, code: str) -> bool:
        # Most methods are short, and counting all their lines first saves parsing them.
        if code.count("\n") + 1 < self.min_lines:
            return False
        lines_with_tokens: set[int] = set()
        parse(code, JAVA_MEMBER, lines_with_tokens)
        return len(lines_with_tokens) >= self.min_lines
