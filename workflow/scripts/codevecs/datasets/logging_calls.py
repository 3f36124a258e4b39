"""Find the logging in a Java file: the calls that log, the loggers, and the tests of a log level."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from codevecs.datasets.lineage import Lineage, Lineages

_LEVELS = {b"trace", b"debug", b"info", b"warn", b"error", b"fatal"}
_LEVEL_METHOD = re.compile(rb"is(Trace|Debug|Info|Warn|Error|Fatal)Enabled")
_LEVEL_CONSTANT = re.compile(rb"IS_(TRACE|DEBUG|INFO|WARN|ERROR|FATAL)")
_LOGGER_TYPE = re.compile(rb"(\w+\.)*(Log|Logger)")
# The words of a name, such as those of `s_auditLog` or `HTTPLogger`.
_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LOGGER_WORDS = {b"log", b"logger"}
_FIELDS = ("field_declaration", "constant_declaration")
_COMPOUND_EXPRESSIONS = ("parenthesized_expression", "unary_expression", "binary_expression")


class FileLogging:
    """The logging of one file.

    A logging call is one such as `LOG.info(...)`. A level test is an expression that only asks which levels are on,
    such as `LOG.isDebugEnabled() || !IS_TRACE`.
    """

    def __init__(self, root: Node, calls: Iterable[Node], variables: Iterable[Node]) -> None:
        """It is given the file's tree, its method invocations, and its variables and parameters in source order."""
        self._call_offsets: list[int] = []
        self._loggers: set[bytes] = set()
        # A parameter or a local variable of a logger's type is a logger only within these ranges of bytes.
        # The ranges of one name are in order, and do not overlap.
        self._scopes: dict[bytes, list[range]] = {}
        self._level_flags: set[bytes] = set()  # The variables that hold the result of a level test.
        lineages = Lineages(root)
        for variable in variables:
            self._note_variable(lineages.of(variable))
        for call in calls:
            self._note_call(call)
        self._call_offsets.sort()
        names = [_LEVEL_METHOD.pattern, _LEVEL_CONSTANT.pattern]
        names += map(re.escape, self._loggers | self._level_flags | self._scopes.keys())
        self._whole_name = re.compile(rb"(?<![\w$])(?:" + b"|".join(names) + rb")(?![\w$])")

    def _note_call(self, call: Node) -> None:
        name = _field_text(call, "name")
        if name not in _LEVELS and not _LEVEL_METHOD.fullmatch(name):
            return
        receiver = _receiver_name(call)
        if _is_named_as_logger(receiver):
            self._loggers.add(receiver)
        if name in _LEVELS and self._is_logger(receiver, call.start_byte):
            self._call_offsets.append(call.start_byte)

    def _note_variable(self, lineage: Lineage) -> None:
        variable = lineage.node
        value = variable.child_by_field_name("value")
        if value and self.is_level_test(value):
            self._level_flags.add(_field_text(variable, "name"))
        elif _LOGGER_TYPE.fullmatch(_declared_type(lineage)):
            self._note_logger(lineage)

    def _note_logger(self, variable: Lineage) -> None:
        name = _field_text(variable.node, "name")
        declaration = variable.parent
        if declaration and declaration.parent and declaration.node.type not in _FIELDS:
            self._add_scope(name, range(*declaration.parent.node.byte_range))
        else:
            self._loggers.add(name)

    def _add_scope(self, name: bytes, scope: range) -> None:
        """Two scopes are either apart or one within the other, and then only the outer one is kept."""
        scopes = self._scopes.setdefault(name, [])
        while scopes and scopes[-1].start in scope and scopes[-1].stop <= scope.stop:
            scopes.pop()
        if not scopes or scope.start not in scopes[-1]:
            scopes.append(scope)

    def _is_logger(self, name: bytes, offset: int) -> bool:
        if name in self._loggers:
            return True
        scopes = self._scopes.get(name, [])
        started = bisect_right(scopes, offset, key=lambda scope: scope.start)
        return started > 0 and offset in scopes[started - 1]

    def is_called_in(self, method: Node) -> bool:
        return bisect_left(self._call_offsets, method.start_byte) < bisect_left(self._call_offsets, method.end_byte)

    def mentions_in(self, method: Node, source: bytes) -> Iterator[Lineage]:
        """The identifiers in a method that name a logger or a level, except for the method's own name."""
        lineages = Lineages(method)
        # Searching the text is much faster than walking the tree. The tree then rules out strings and comments.
        for match in self._whole_name.finditer(source, method.start_byte, method.end_byte):
            if match[0] in self._scopes and not self._is_logger(match[0], match.start()):
                continue
            mention = lineages.around(match.start(), match.end())
            if mention.node.type == "identifier" and mention.parent and mention.parent.node != method:
                yield mention

    def is_level_test(self, expression: Node) -> bool:
        """Whether an expression tests log levels and nothing else."""
        # An expression can be thousands of levels deep, which is too deep for recursion.
        waiting = [expression]
        while waiting:
            part = waiting.pop()
            if part.type in _COMPOUND_EXPRESSIONS:
                waiting += part.named_children
            elif not self._names_a_level(part):
                return False
        return True

    def _names_a_level(self, node: Node) -> bool:
        if node.type == "method_invocation":
            return bool(_LEVEL_METHOD.fullmatch(_field_text(node, "name")))
        name = _field_text(node, "field") if node.type == "field_access" else _text(node)
        return name in self._level_flags or bool(_LEVEL_CONSTANT.fullmatch(name))


def _is_named_as_logger(name: bytes) -> bool:
    """`auditLog` is, and `catalog` is not."""
    return any(word.lower() in _LOGGER_WORDS for word in _WORD.findall(name))


def _receiver_name(call: Node) -> bytes:
    """The `x` of `x.f()`, `a.x.f()` or `x().f()`. It is empty for any other call."""
    receiver = call.child_by_field_name("object")
    if receiver and receiver.type == "method_invocation" and _field_text(receiver, "arguments") == b"()":
        receiver = receiver.child_by_field_name("name")
    elif receiver and receiver.type == "field_access":
        receiver = receiver.child_by_field_name("field")
    if receiver and receiver.type == "identifier":
        return _text(receiver)
    return b""


def _declared_type(variable: Lineage) -> bytes:
    """A parameter holds its own type, and a variable's is in its declaration."""
    if variable.node.type == "variable_declarator" and variable.parent:
        return _field_text(variable.parent.node, "type")
    return _field_text(variable.node, "type")


def _text(node: Node) -> bytes:
    return node.text or b""


def _field_text(node: Node, field: str) -> bytes:
    """The text of a node's named part, which is empty if it has no such part."""
    child = node.child_by_field_name(field)
    return _text(child) if child else b""
