"""The tree-sitter grammars, and what each kind of node means to the tokeniser."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import tree_sitter_cpp
import tree_sitter_java
import tree_sitter_python
from tree_sitter import Language, Node, Parser


class Role(IntEnum):
    DROPPED = 0
    OPERATOR = 1
    KEPT = 2


_TEXT = {
    *("line_comment", "block_comment", "string_literal", "character_literal"),
    *("comment", "raw_string_literal", "char_literal", "system_lib_string", "preproc_arg"),
}
_SYMBOLS = {"asterisk", "variadic_declarator", "lambda_default_capture"}
_OPERATOR = re.compile(r"[-+*/%&|^!~<>=]+")
_KEYWORD = re.compile(r"[@#]?[A-Za-z_][\w-]*")
# Only in these is a symbol an operator: `<` also opens type arguments, and `=` an initialiser.
OPERATIONS = frozenset(f"{kind}_expression" for kind in ("binary", "unary", "update", "assignment", "pointer"))
_ERROR_KIND = 65535

# A dataset row may be a method or constructor without its class.
JAVA_MEMBER = "java_member"


@dataclass(frozen=True)
class Grammar:
    language: Language
    parser: Parser
    kinds: dict[int, tuple[Role, str]]


def _meaning(name: str, named: bool) -> tuple[Role, str]:
    if named:
        return (Role.DROPPED if name in _TEXT or name in _SYMBOLS else Role.KEPT), name
    if _KEYWORD.fullmatch(name):
        return Role.KEPT, "keyword"
    return (Role.OPERATOR if _OPERATOR.fullmatch(name) else Role.DROPPED), name


@cache
def grammar(name: str) -> Grammar:
    language = Language({"cpp": tree_sitter_cpp, "python": tree_sitter_python}.get(name, tree_sitter_java).language())
    kinds = {
        kind: _meaning(language.node_kind_for_id(kind) or "", language.node_kind_is_named(kind))
        for kind in range(language.node_kind_count)
    }
    return Grammar(language, Parser(language), kinds | {_ERROR_KIND: (Role.KEPT, "ERROR")})


def concrete_tree(code: str, language: str) -> tuple[bytes, Node]:
    """The bytes that were parsed, and the root of the unpruned tree."""
    if language != JAVA_MEMBER:
        source = code.encode(errors="replace")
        return source, grammar(language).parser.parse(source).root_node
    source = b"class W {" + code.encode(errors="replace") + b"\n}"
    root = grammar(language).parser.parse(source).root_node
    body = root.children[0].child_by_field_name("body")
    # An unbalanced brace ends the wrapper early or breaks it; the row is then read without one.
    return (source, body) if body and root.child_count == 1 else concrete_tree(code, "java")
