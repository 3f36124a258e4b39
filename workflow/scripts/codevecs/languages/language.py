"""What a language declares. All that is particular to one grammar is in its subclass of `Language`."""

from abc import ABC, abstractmethod
from functools import cache
from importlib import import_module
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node, Parser

Kinds = frozenset[str]  # Kinds of node, by their names in a tree-sitter grammar.
Suffixes = tuple[str, ...]


class ConcreteTree(NamedTuple):
    """A syntax tree as tree-sitter gives it, with its punctuation and comments."""

    source: bytes  # The bytes that were parsed. A node's `start_byte` and `end_byte` point into them.
    root: Node


class Language(ABC):
    name: str  # As `parse` takes it, and as a dataset stores it.
    title: str  # As a message shows it.
    suffixes: Suffixes
    package: str  # The Python package of its tree-sitter grammar.

    comments: Kinds  # These and other text that is not code. They give no token and no subtoken.
    strings: Kinds  # Literals of text. Each is one subtoken, and gives no token unless it is one of `templates`.
    templates: Kinds = frozenset()  # The strings that may hold code.
    punctuation: Kinds  # The grammar gives these a name, though they are only symbols.
    # A symbol is an operator only in these. Elsewhere, `<` may open type arguments and `=` an initialiser.
    operations: Kinds
    blocks: Kinds  # Each of their children is a statement.
    methods: Kinds = frozenset()  # The declarations from which triples are drawn.

    @abstractmethod
    def is_statement(self, kind: str) -> bool:
        """Whether a node of this kind is a statement, or a branch of one, even where it is not the child of a block."""

    def for_row(self, code: str) -> str:
        """The name under which to parse a dataset's row, which may be a whole file or only a piece of one."""
        return self.name

    def concrete_tree(self, code: str) -> ConcreteTree:
        source = code.encode(errors="replace")
        return ConcreteTree(source, parser_of(self.package).parse(source).root_node)


@cache
def parser_of(package: str) -> Parser:
    return Parser(grammar_of(package))


@cache
def grammar_of(package: str) -> tree_sitter.Language:
    return tree_sitter.Language(import_module(package).language())
