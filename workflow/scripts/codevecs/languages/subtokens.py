"""Code as the second paper reads it: identifiers cut into lower-case words, and punctuation kept."""

import re
from functools import lru_cache

from tree_sitter import Node

from codevecs.languages.registry import language_named

SELF = "%self%"  # Stands for a method's own name inside its body.
STRING = "%string%"  # Stands for any string or character literal.

_WORD_BOUNDARY = re.compile(
    r"""
    _+                          # at underscores,
    | (?<=[^A-Z])(?=[A-Z0-9])   # before a capital or a digit that does not follow a capital,
    | (?=[A-Z][a-z])            # and before a capital that starts a lower-case word
    """,
    re.VERBOSE,
)


@lru_cache(2**18)
def split_name(name: str) -> tuple[str, ...]:
    """Cut an identifier into lower-case words, as Allamanis et al. do.

    `parseXMLFile` gives parse xml file, `toUTF8` gives to utf8, and `sha256` gives sha 2 5 6.
    """
    return tuple(" ".join(_WORD_BOUNDARY.split(name)).lower().split())


def subtokens(source: bytes, root: Node, own_name: str = "", language: str = "java") -> list[str]:
    """The subtokens below a node of a concrete tree, without comments.

    A token spelled `own_name` becomes SELF and every string becomes STRING, so a body never gives its name away.
    """
    rules = language_named(language)
    found: list[str] = []
    # The walk uses a cursor and not recursion, because real code has trees that are thousands of levels deep.
    cursor = root.walk()
    while True:
        node: Node = cursor.node  # type: ignore[assignment]
        kind = node.type
        if kind in rules.strings:
            found.append(STRING)
        elif kind not in rules.comments:
            if cursor.goto_first_child():
                continue
            text = source[node.start_byte : node.end_byte].decode("utf-8", "replace")
            if text and text == own_name:
                found.append(SELF)
            elif kind.endswith("identifier"):
                found += split_name(text)
            else:
                found += text.lower().split()
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return found
