"""Give a Java file's methods with every trace of logging removed, so that a model cannot read the label off them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from codevecs.datasets.lineage import Lineage
from codevecs.datasets.logging_calls import FileLogging
from codevecs.languages.grammars import grammar
from codevecs.languages.language import ConcreteTree

_BLOCKS = ("block", "constructor_body", "switch_block_statement_group", "class_body")
_LISTS = ("argument_list", "formal_parameters")
_STATEMENTS = ("expression_statement", "local_variable_declaration", "field_declaration")
# A node of one of these types is removed whole when any of its parts is.
_INDIVISIBLE = (*_STATEMENTS, "method_invocation", "method_reference", "field_access", "formal_parameter")
_ASSIGNMENTS = ("variable_declarator", "assignment_expression")


@dataclass(frozen=True)
class CleanMethod:
    line: int
    column: int
    code: str  # Without its logging.
    logged: bool


class Edit(NamedTuple):
    """A range of the source's bytes, and what takes its place."""

    start: int
    end: int
    replacement: bytes = b""


@cache
def _query() -> Query:
    return Query(
        grammar("java").language,
        """
        (method_declaration body: (_)) @method
        (constructor_declaration) @method
        (method_invocation) @call
        (variable_declarator) @variable
        (formal_parameter) @variable
        """,
    )


def clean_methods(tree: ConcreteTree) -> Iterator[CleanMethod]:
    """Each of a file's methods and constructors that has a body."""
    source, root = tree
    found = QueryCursor(_query()).captures(root)
    logging = FileLogging(root, found.get("call", []), _in_source_order(found.get("variable", [])))
    for method in _in_source_order(found.get("method", [])):
        edits = [_removal(mention, logging) for mention in logging.mentions_in(method, source)]
        row, column = method.start_point
        cleaned = _edited(source, method, filter(None, edits))
        yield CleanMethod(row + 1, column + 1, cleaned, logging.is_called_in(method))


def _in_source_order(nodes: list[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: node.start_byte)


def _edited(source: bytes, method: Node, edits: Iterable[Edit]) -> str:
    """A method's text after the edits. An edit that starts inside another one only extends what that one removes."""
    pieces = []
    position = method.start_byte
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= position:
            pieces += [source[position : edit.start], edit.replacement]
        position = max(position, edit.end)
    pieces.append(source[position : method.end_byte])
    return b"".join(pieces).decode(errors="replace")


def _removal(mention: Lineage, logging: FileLogging) -> Edit | None:
    """The edit that takes out a mention of a logger or a level, with whatever exists only for its sake."""
    removed = mention
    while removed.parent and _takes_its_parent_along(removed.node, removed.parent.node, logging):
        removed = removed.parent
    if removed.parent is None:
        return None
    node, parent = removed.node, removed.parent.node
    if parent.type == "if_statement" and node == parent.child_by_field_name("condition"):
        return _drop_guarded_branch(removed.parent)
    if node.type in _STATEMENTS:
        return _drop_statement(removed)
    if parent.type in _LISTS or (parent.type == "binary_expression" and logging.is_level_test(node)):
        return _drop_item(node, parent)
    return Edit(node.start_byte, node.end_byte, _filler(node, parent, logging))


def _takes_its_parent_along(node: Node, parent: Node, logging: FileLogging) -> bool:
    if parent.type in _INDIVISIBLE:
        return True
    if parent.type in _ASSIGNMENTS:
        is_target = node == parent.named_children[0]
        return is_target
    return logging.is_level_test(parent)


def _drop_guarded_branch(if_statement: Lineage) -> Edit:
    """Of an `if` whose condition is about logging, only the `else` branch is left."""
    otherwise = if_statement.node.child_by_field_name("alternative")
    if otherwise:
        return Edit(if_statement.node.start_byte, otherwise.start_byte)
    return _drop_statement(if_statement)


def _drop_statement(statement: Lineage) -> Edit:
    """The only statement of a branch or a loop leaves an empty block behind."""
    is_in_block = statement.parent is not None and statement.parent.node.type in _BLOCKS
    return Edit(statement.node.start_byte, statement.node.end_byte, b"" if is_in_block else b"{}")


def _drop_item(item: Node, parent: Node) -> Edit:
    """An argument, a parameter or an operand goes with the comma or the operator that joins it to a neighbour."""
    items = parent.named_children
    place = items.index(item)
    if place + 1 < len(items):
        return Edit(item.start_byte, items[place + 1].start_byte)
    if place > 0:
        return Edit(items[place - 1].end_byte, item.end_byte)
    return Edit(item.start_byte, item.end_byte)


def _filler(node: Node, parent: Node, logging: FileLogging) -> bytes:
    """What takes an expression's place so that the rest still parses: `return log;` becomes `return null;`."""
    if parent.type == "lambda_expression":
        filler = b"{}"
    elif logging.is_level_test(node):
        filler = b"true"
    else:
        filler = b"null"
    if node.type == "parenthesized_expression":
        return b"(" + filler + b")"
    return filler
