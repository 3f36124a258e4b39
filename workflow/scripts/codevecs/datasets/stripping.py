"""Take out of a program's text what would give its answer away, or is not code."""

import re
from functools import cache

import pandas as pd
from tree_sitter import Query, QueryCursor

from codevecs.languages.language import grammar_of
from codevecs.languages.registry import language_named

# What stands in a body for the method's own name.
_MASK = "f"
_WORD = re.compile(r"[^\W_]+")
# A query counts as taken from a comment if this share of its words is in the comments, and not in the code alone.
_SHARE_OF_WORDS = 0.8
_ROWS_JUDGED = 200


@cache
def _comment_query(language: str) -> Query:
    rules = language_named(language)
    patterns = [f"({kind})" for kind in sorted(rules.comments) if kind.endswith("comment")]
    if rules.name == "python":
        # A string that is a statement of its own is a docstring.
        patterns.append("(expression_statement . (string) .)")
    return Query(grammar_of(rules.package), f"[{' '.join(patterns)}] @comment")


def without_comments(code: str, language: str) -> str:
    """The code without comments and docstrings, and without the gaps that those or removed logging have left."""
    source, root = language_named(language).concrete_tree(code)
    comments = QueryCursor(_comment_query(language)).captures(root).get("comment", [])
    # A member that came without its class was parsed in a made-up one, whose braces are the root's first and last byte.
    is_wrapped = root.type == "class_body"
    position, end = (root.start_byte + 1, root.end_byte - 1) if is_wrapped else (0, len(source))
    pieces = []
    for start, stop in sorted(comment.byte_range for comment in comments):
        pieces.append(source[position:start])
        position = max(position, stop)
    pieces.append(source[position:end])
    lines = b" ".join(pieces).decode(errors="replace").splitlines()
    return "\n".join(_with_single_spaces(line) for line in lines if line.strip())


def _with_single_spaces(line: str) -> str:
    indentation = line[: len(line) - len(line.lstrip())]
    return indentation + " ".join(line.split())


def without_name(code: str, name: str) -> str:
    """The code with a method's own name masked, wherever it stands as a whole word."""
    return re.sub(rf"(?<![\w$]){re.escape(name)}(?![\w$])", _MASK, code) if name else code


def queries_come_from_comments(rows: pd.DataFrame) -> bool:
    """Whether most of the queries in `label` are in their code's own comments, as a docstring that is a query is."""
    queried = rows[rows["label"] != ""]
    sample = queried.iloc[:: max(len(queried) // _ROWS_JUDGED, 1)]
    found = map(_is_in_comments, sample["label"], sample["code"], sample["language"])
    return sum(found) > len(sample) / 2


def _is_in_comments(query: str, code: str, language: str) -> bool:
    words = set(_WORD.findall(query.lower()))
    in_all, in_code = (words & set(_WORD.findall(text.lower())) for text in (code, without_comments(code, language)))
    return len(in_all) >= _SHARE_OF_WORDS * len(words) > len(in_code)
