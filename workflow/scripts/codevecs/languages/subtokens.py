"""Code as the second paper reads it: identifiers cut into lower-case words, and punctuation kept."""

import re
from functools import lru_cache

from tree_sitter import Node

SELF, STRING = "%self%", "%string%"
_CUT = re.compile(r"_+|(?<=[^A-Z])(?=[A-Z0-9])|(?=[A-Z][a-z])")
_DROPPED = {"comment", "line_comment", "block_comment", "preproc_arg", "line_continuation"}
_STRINGS = {"string", "string_literal", "raw_string_literal", "character_literal", "char_literal", "system_lib_string"}


@lru_cache(2**18)
def split_name(name: str) -> tuple[str, ...]:
    """As Allamanis et al. do: `parseXMLFile` is parse xml file, `toUTF8` is to utf8, and `sha256` is sha 2 5 6."""
    return tuple(" ".join(_CUT.split(name)).lower().split())


def subtokens(source: bytes, root: Node, own_name: str = "") -> list[str]:
    """An identifier spelled `own_name` becomes SELF. A string becomes STRING, so it cannot hold that name either."""
    found: list[str] = []
    cursor = root.walk()
    while True:
        node: Node = cursor.node  # type: ignore[assignment]
        kind = node.type
        if kind in _STRINGS:
            found.append(STRING)
        elif kind not in _DROPPED:
            if cursor.goto_first_child():
                continue
            text = source[node.start_byte : node.end_byte].decode("utf-8", "replace")
            if text and text == own_name:
                found.append(SELF)
            else:
                found += split_name(text) if kind.endswith("identifier") else text.lower().split()
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return found
