"""Pairs of method and comment, with the filters of Kang et al. (2019)."""

import html
import re
from collections.abc import Iterable

import pandas as pd

from codevecs.datasets.dataset import Dataset, Options, split_groups
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.members import methods
from codevecs.languages.tree import Tree, parse

_MAX_PIECES = 100  # of the code, split at spaces


def first_sentence(comment: str) -> list[str]:
    """Its lower-cased words and punctuation, without HTML."""
    text = html.unescape(re.sub(r"<[^<>]*>", " ", comment))
    return re.findall(r"\w+|[^\w\s]", re.split(r"(?<=\.)\s", text.strip(), maxsplit=1)[0].lower())


def _is_worth_describing(tree: Tree) -> bool:
    """Not a constructor, a test, or a getter or setter of one statement."""
    found = methods(tree)
    if not found or found[0].is_constructor:
        return False
    name = found[0].name
    bodies = [child for child in tree.children(found[0].node) if tree.labels[child] == "block"]
    statements = sum(len(tree.children(body)) for body in bodies)
    return not (
        name.startswith("test") or name.endswith("Test") or (name.startswith(("get", "set")) and statements <= 1)
    )


def comment_dataset(candidates: Iterable[tuple[str, str, str, str]], options: Options) -> Dataset:
    """Each candidate is an id, a method, its comment, and the group with which it is split."""
    rows, listed = [], 0
    for key, code, comment, group in candidates:
        listed += 1
        words = first_sentence(comment)
        if sum(word[0].isalnum() for word in words) > 1 and len(code.split()) <= _MAX_PIECES:
            tree = parse(code, JAVA_MEMBER)
            if _is_worth_describing(tree):
                rows.append((key, code, " ".join(words), " ".join(tree.tokens()), group))
    frame = pd.DataFrame(rows, columns=["id", "code", "label", "tokens", "group"])
    if options["duplicates"] == "drop":
        frame = frame.drop_duplicates("tokens")
    frame = frame.assign(split=split_groups(frame["group"], (8, 1, 1), options["seed"]))
    return Dataset.of_programs(frame.drop(columns="tokens"), JAVA_MEMBER, {"pairs_listed": listed})
