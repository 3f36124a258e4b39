"""Make a dataset of methods and their comments, with the filters of Kang et al. (2019)."""

from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

import pandas as pd
from pydantic import Field

from codevecs.datasets.comment_text import first_sentence
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.splits import Shares, split_groups
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.members import Method, methods
from codevecs.languages.tree import Tree, parse

Duplicates = Annotated[
    Literal["keep", "drop"], Field(description="Whether a method with the same tokens as an earlier one is kept.")
]

_MIN_WORDS = 2  # In the first sentence of a comment, not counting punctuation.
_MAX_PIECES = 100  # In a method's code, when it is cut at white space.


class CommentedMethod(NamedTuple):
    id: str
    code: str
    comment: str
    group: str  # Methods of one group go to the same split.


def comment_dataset(candidates: Iterable[CommentedMethod], duplicates: Duplicates, seed: int) -> Dataset:
    """The candidates that pass the filters, each labelled with the first sentence of its comment."""
    rows = []
    left_out: LeftOut = []
    listed = 0
    for method in candidates:
        listed += 1
        words = first_sentence(method.comment)
        if sum(word[0].isalnum() for word in words) < _MIN_WORDS or len(method.code.split()) > _MAX_PIECES:
            continue
        tree = parse(method.code, JAVA_MEMBER)
        found = methods(tree)
        if not found:
            left_out.append((method.id, "its code does not parse as a method"))
        elif _is_worth_describing(found[0], tree):
            rows.append((method.id, method.code, " ".join(words), " ".join(tree.tokens()), method.group))
    examples = pd.DataFrame(rows, columns=["id", "code", "label", "tokens", "group"])
    if duplicates == "drop":
        examples = examples.drop_duplicates("tokens")
    splits = split_groups(examples["group"], Shares(train=8, validation=1, test=1), seed)
    examples = examples.drop(columns="tokens").assign(split=splits)
    return Dataset.of_programs(examples, JAVA_MEMBER, {"pairs_listed": listed}, left_out)


def _is_worth_describing(method: Method, tree: Tree) -> bool:
    """Constructors, tests, and getters and setters of one statement are not."""
    if method.is_constructor or method.name.startswith("test") or method.name.endswith("Test"):
        return False
    if method.name.startswith(("get", "set")):
        bodies = [child for child in tree.children(method.node) if tree.labels[child] == "block"]
        return sum(len(tree.children(body)) for body in bodies) > 1
    return True
