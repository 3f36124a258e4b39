"""Make method naming examples from a Java project."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from tree_sitter import Node, Query, QueryCursor

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Limit, Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.program_files import FileEncoding, whole_files
from codevecs.datasets.project import java_trees
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.languages.grammars import grammar
from codevecs.languages.language import ConcreteTree
from codevecs.languages.subtokens import split_name, subtokens


class NamedBody(NamedTuple):
    """A method without its signature. Its name and its body are subtokens with spaces between them."""

    offset: int  # Where the method starts in its file, in bytes.
    name: str
    body: str
    has_syntax_error: bool


class MethodNames(Reader):
    """The bodies of a Java project's methods, each with its name, after Allamanis et al. (2016)."""

    for_task = "naming"

    project: Source
    """The project's source, as a folder or an archive."""
    seed: SplitSeed = 1
    methods: Limit = 0
    """Whole files are drawn until there are this many methods. 0 takes every file."""
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        sources = list(whole_files(files["project"], self.encoding, left_out))
        shuffled = [sources[index] for index in np.random.default_rng(self.seed).permutation(len(sources))]
        rows = []
        for file, tree in java_trees(shuffled, left_out):
            for method in named_bodies(tree):
                key = f"{file}:{method.offset}"
                if method.has_syntax_error:
                    # The parser may have given it the wrong end, and so the code of other methods.
                    left_out.append((key, "the method has a syntax error"))
                else:
                    rows.append((key, method.body, method.name, file))
            if self.methods and len(rows) >= self.methods:
                break
        examples = pd.DataFrame(rows, columns=["id", "code", "label", "file"])
        examples["group"] = examples["id"]
        examples["split"] = split_groups(examples["file"], Shares(train=65, validation=5, test=30), self.seed)
        facts = {"files": examples["file"].nunique(), "methods": len(examples)}
        return Dataset.of_programs(examples, "subtokens", facts, left_out)


@cache
def _query() -> Query:
    return Query(grammar("java").language, "(method_declaration name: (_) @name body: (_) @body) @method")


def named_methods(root: Node) -> Iterator[tuple[Node, str, Node]]:
    """Each method that has a body, with its name and that body. One with `@Override` did not choose its name."""
    for _, captures in QueryCursor(_query()).matches(root):
        method = captures["method"][0]
        name = (captures["name"][0].text or b"").decode(errors="replace")
        if split_name(name) and not _overrides(method):
            yield method, name, captures["body"][0]


def named_bodies(tree: ConcreteTree) -> Iterator[NamedBody]:
    for method, name, body in named_methods(tree.root):
        words = subtokens(tree.source, body, name)
        yield NamedBody(method.start_byte, " ".join(split_name(name)), " ".join(words), method.has_error)


def _overrides(method: Node) -> bool:
    # A method's annotations are among its modifiers, which come first.
    for modifier in method.children[0].children:
        annotation = modifier.child_by_field_name("name")
        if annotation and annotation.text in (b"Override", b"java.lang.Override"):
            return True
    return False
