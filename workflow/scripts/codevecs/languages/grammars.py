"""The tree-sitter grammar of each language, and what each kind of node means to the tokeniser."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import tree_sitter

from codevecs.languages.java import JavaMember
from codevecs.languages.language import ConcreteTree, Language, grammar_of
from codevecs.languages.registry import language_named

JAVA_MEMBER = JavaMember.name

_OPERATOR = re.compile(r"[-+*/%&|^!~<>=@]+")
# Such as `if`, `@interface`, `#define`, `non-sealed` and `not in`.
_KEYWORD = re.compile(r"[@#]?[A-Za-z_][\w -]*")
_ERROR_KIND_ID = 65535  # Tree-sitter's id for a syntax error, which no grammar lists.


class Role(IntEnum):
    """What becomes of a node when its tree is pruned."""

    DROPPED = 0
    OPERATOR = 1  # It is dropped, but its symbol joins its parent's label, as in `binary_expression:+`.
    KEPT = 2


@dataclass(frozen=True)
class Grammar:
    language: tree_sitter.Language
    # The role and the label of each kind of node, by its id. They are plain tuples, which unpack fastest.
    kinds: dict[int, tuple[Role, str]]


@cache
def grammar(name: str) -> Grammar:
    language = language_named(name)
    rules = grammar_of(language.package)
    kinds = {
        kind_id: _role_and_label(language, rules.node_kind_for_id(kind_id) or "", rules.node_kind_is_named(kind_id))
        for kind_id in range(rules.node_kind_count)
    }
    kinds[_ERROR_KIND_ID] = (Role.KEPT, "ERROR")
    return Grammar(rules, kinds)


def _role_and_label(language: Language, kind: str, is_named: bool) -> tuple[Role, str]:
    """A named kind is a rule of the grammar, such as `if_statement`. Any other is fixed text, such as `if` or `+`."""
    if is_named:
        is_text = kind in language.comments or (kind in language.strings and kind not in language.templates)
        return (Role.DROPPED if is_text or kind in language.punctuation else Role.KEPT), kind
    if _KEYWORD.fullmatch(kind):
        return Role.KEPT, "keyword"
    if _OPERATOR.fullmatch(kind):
        return Role.OPERATOR, kind
    return Role.DROPPED, kind


def concrete_tree(code: str, language: str) -> ConcreteTree:
    return language_named(language).concrete_tree(code)
