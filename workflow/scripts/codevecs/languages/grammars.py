"""The tree-sitter grammars, and what each kind of node means to the tokeniser."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import tree_sitter_cpp
import tree_sitter_java
import tree_sitter_python
from tree_sitter import Language, Node, Parser

# The language of a Java method or constructor that comes without its class, as a dataset's row may.
JAVA_MEMBER = "java_member"

# A symbol is an operator only in these nodes. Elsewhere, `<` may open type arguments and `=` an initialiser.
OPERATIONS = frozenset(
    {"binary_expression", "unary_expression", "update_expression", "assignment_expression", "pointer_expression"}
)

_PACKAGES = {"cpp": tree_sitter_cpp, "python": tree_sitter_python}
_COMMENTS = {"comment", "line_comment", "block_comment"}
_LITERAL_TEXT = {
    "string_literal",
    "raw_string_literal",
    "character_literal",
    "char_literal",
    "system_lib_string",
    "preproc_arg",
}
# The grammars give these a name, though they are only punctuation.
_NAMED_SYMBOLS = {"asterisk", "variadic_declarator", "lambda_default_capture"}
_WITHOUT_TOKENS = _COMMENTS | _LITERAL_TEXT | _NAMED_SYMBOLS
_OPERATOR = re.compile(r"[-+*/%&|^!~<>=]+")
_KEYWORD = re.compile(r"[@#]?[A-Za-z_][\w-]*")
_ERROR_KIND_ID = 65535  # Tree-sitter's id for a syntax error, which no grammar lists.


class Role(IntEnum):
    """What becomes of a node when its tree is pruned."""

    DROPPED = 0
    OPERATOR = 1  # It is dropped, but its symbol joins its parent's label, as in `binary_expression:+`.
    KEPT = 2


@dataclass(frozen=True)
class Grammar:
    language: Language
    parser: Parser
    # The role and the label of each kind of node, by its id. They are plain tuples, which unpack fastest.
    kinds: dict[int, tuple[Role, str]]


class ConcreteTree(NamedTuple):
    """A syntax tree as tree-sitter gives it, with its punctuation and comments."""

    source: bytes  # The bytes that were parsed. A node's `start_byte` and `end_byte` point into them.
    root: Node


@cache
def grammar(name: str) -> Grammar:
    """The grammar of "cpp", which also reads C, of "python", or otherwise of Java."""
    language = Language(_PACKAGES.get(name, tree_sitter_java).language())
    kinds = {
        kind_id: _role_and_label(language.node_kind_for_id(kind_id) or "", language.node_kind_is_named(kind_id))
        for kind_id in range(language.node_kind_count)
    }
    kinds[_ERROR_KIND_ID] = (Role.KEPT, "ERROR")
    return Grammar(language, Parser(language), kinds)


def _role_and_label(kind: str, is_named: bool) -> tuple[Role, str]:
    """A named kind is a rule of the grammar, such as `if_statement`. Any other is fixed text, such as `if` or `+`."""
    if kind in _WITHOUT_TOKENS and is_named:
        return Role.DROPPED, kind
    if is_named:
        return Role.KEPT, kind
    if _KEYWORD.fullmatch(kind):
        return Role.KEPT, "keyword"
    if _OPERATOR.fullmatch(kind):
        return Role.OPERATOR, kind
    return Role.DROPPED, kind


def concrete_tree(code: str, language: str) -> ConcreteTree:
    if language == JAVA_MEMBER:
        return _member_tree(code)
    source = code.encode(errors="replace")
    return ConcreteTree(source, grammar(language).parser.parse(source).root_node)


def _member_tree(code: str) -> ConcreteTree:
    """Parse a member inside a made-up class. The root is that class's body, so the class adds no token."""
    wrapped = concrete_tree("class W {" + code + "\n}", "java")
    body = wrapped.root.children[0].child_by_field_name("body")
    if body and wrapped.root.child_count == 1:
        return ConcreteTree(wrapped.source, body)
    # An unbalanced brace has ended the class early or broken it, so the code is parsed as it stands.
    return concrete_tree(code, "java")
