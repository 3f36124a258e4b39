"""Find a Java file's logging, and give its methods with every trace of it removed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from codevecs.languages.grammars import concrete_tree, grammar

_LEVELS = {b"trace", b"debug", b"info", b"warn", b"error", b"fatal"}
_LEVEL_TEST = re.compile(rb"is(Trace|Debug|Info|Warn|Error|Fatal)Enabled")
_LEVEL_FLAG = re.compile(rb"IS_(TRACE|DEBUG|INFO|WARN|ERROR|FATAL)")
_LOGGER_TYPE = re.compile(rb"(\w+\.)*(Log|Logger)")
_BLOCKS = ("block", "constructor_body", "switch_block_statement_group")
_LISTS = ("argument_list", "formal_parameters")

Edit = tuple[int, int, bytes]  # a range of the source, and what takes its place


@dataclass(frozen=True)
class CleanMethod:
    line: int
    column: int
    code: str
    logged: bool


@cache
def _query() -> Query:
    return Query(
        grammar("java").language,
        """
        (method_declaration body: (_)) @method
        (constructor_declaration) @method
        (method_invocation) @call
        (variable_declarator) @variable
        """,
    )


def _text(node: Node | None) -> bytes:
    return (node.text or b"") if node else b""


def _part(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def _logger_name(node: Node | None) -> bytes:
    """The name of a variable or a no-argument call, if it contains `log`."""
    if node and node.type == "method_invocation" and _text(_part(node, "arguments")) == b"()":
        node = _part(node, "name")
    elif node and node.type == "field_access":
        node = _part(node, "field")
    return _text(node) if node and node.type == "identifier" and b"log" in _text(node).lower() else b""


class _Cleaner:
    def __init__(self, calls: list[Node], variables: list[Node]) -> None:
        self.logging_calls: list[int] = []
        self.loggers: set[bytes] = set()
        self.flags: set[bytes] = set()  # variables that hold a level test's result
        for call in calls:
            name = _text(_part(call, "name"))
            if (name in _LEVELS or _LEVEL_TEST.fullmatch(name)) and (logger := _logger_name(_part(call, "object"))):
                self.loggers.add(logger)
                if name in _LEVELS:
                    self.logging_calls.append(call.start_byte)
        for variable in variables:
            if self._is_level_test(_part(variable, "value")):
                self.flags.add(_text(_part(variable, "name")))
            elif variable.parent and _LOGGER_TYPE.fullmatch(_text(_part(variable.parent, "type"))):
                self.loggers.add(_text(_part(variable, "name")))
        names = b"|".join([_LEVEL_TEST.pattern, _LEVEL_FLAG.pattern, *map(re.escape, self.loggers | self.flags)])
        self.mentions = re.compile(rb"(?<![\w$])(?:" + names + rb")(?![\w$])")

    def _is_level_test(self, node: Node | None) -> bool:
        """Whether an expression tests log levels and nothing else."""
        waiting = [node] if node else []
        while waiting:
            part = waiting.pop()
            if part.type in ("parenthesized_expression", "unary_expression", "binary_expression"):
                waiting += part.named_children
            elif not self._names_a_level(part):
                return False
        return node is not None

    def _names_a_level(self, node: Node) -> bool:
        if node.type == "method_invocation":
            return bool(_LEVEL_TEST.fullmatch(_text(_part(node, "name"))))
        name = _text(_part(node, "field") if node.type == "field_access" else node)
        return name in self.flags or bool(_LEVEL_FLAG.fullmatch(name))

    def clean(self, source: bytes, method: Node) -> str:
        edits: list[Edit] = []
        for mention in self.mentions.finditer(source, method.start_byte, method.end_byte):
            name = method.descendant_for_byte_range(*mention.span())
            if name and name.type == "identifier" and name.parent != method:
                edits += self._remove(name)
        pieces, done = [], method.start_byte
        for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if start >= done:
                pieces += [source[done:start], replacement]
            done = max(done, end)
        return b"".join([*pieces, source[done : method.end_byte]]).decode(errors="replace")

    def _remove(self, node: Node) -> list[Edit]:
        """Edits that take out a mention of a logger or a level, with whatever exists only for it."""
        while (parent := node.parent) and self._belongs_to(node, parent):
            node = parent
        if parent is None:
            return []
        if parent.type == "if_statement" and node == _part(parent, "condition"):
            otherwise = _part(parent, "alternative")
            return [(parent.start_byte, otherwise.start_byte, b"") if otherwise else _drop_statement(parent)]
        if node.type in ("expression_statement", "local_variable_declaration", "field_declaration"):
            return [_drop_statement(node)]
        if parent.type in _LISTS or (parent.type == "binary_expression" and self._is_level_test(node)):
            return [_drop_item(node)]
        # What is left must still parse: `return log;` becomes `return null;`.
        filler = b"{}" if parent.type == "lambda_expression" else b"true" if self._is_level_test(node) else b"null"
        return [
            (node.start_byte, node.end_byte, b"(%s)" % filler if node.type == "parenthesized_expression" else filler)
        ]

    def _belongs_to(self, node: Node, parent: Node) -> bool:
        if parent.type in ("method_invocation", "field_access", "formal_parameter", "expression_statement"):
            return True
        if parent.type in ("local_variable_declaration", "field_declaration", "method_reference"):
            return True
        if parent.type in ("variable_declarator", "assignment_expression"):
            return node == parent.named_children[0]
        return self._is_level_test(parent)


def _drop_statement(node: Node) -> Edit:
    """The sole statement of a branch or loop leaves an empty block."""
    in_block = node.parent is not None and node.parent.type in (*_BLOCKS, "class_body")
    return node.start_byte, node.end_byte, b"" if in_block else b"{}"


def _drop_item(node: Node) -> Edit:
    """An argument, parameter or operand, with the comma or operator that joins it to a neighbour."""
    if after := node.next_named_sibling:
        return node.start_byte, after.start_byte, b""
    before = node.prev_named_sibling
    return before.end_byte if before else node.start_byte, node.end_byte, b""


def clean_methods(code: str) -> Iterator[CleanMethod]:
    """Each method and constructor that has a body."""
    source, root = concrete_tree(code, "java")
    found = QueryCursor(_query()).captures(root)
    cleaner = _Cleaner(found.get("call", []), sorted(found.get("variable", []), key=lambda node: node.start_byte))
    for method in sorted(found.get("method", []), key=lambda node: node.start_byte):
        logged = any(method.start_byte <= start < method.end_byte for start in cleaner.logging_calls)
        yield CleanMethod(method.start_point[0] + 1, method.start_point[1] + 1, cleaner.clean(source, method), logged)
