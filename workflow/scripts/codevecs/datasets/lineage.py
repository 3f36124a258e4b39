"""The ancestors of nodes in a syntax tree.

Tree-sitter finds a node's parent by walking down from the root. An `else if` chain is as deep as it is long, so asking
for a parent in each branch would take quadratic time.
"""

from bisect import bisect_right
from dataclasses import dataclass

from tree_sitter import Node


@dataclass(frozen=True, eq=False)
class Lineage:
    node: Node
    parent: "Lineage | None"  # None for the root.


class Lineages:
    """Finds nodes below a root. Each search starts where the last one ended, so it is quick in the source's order."""

    def __init__(self, root: Node) -> None:
        self._last = Lineage(root, None)

    def around(self, start: int, end: int) -> Lineage:
        """The smallest node that holds this range of bytes."""
        found = self._last
        while found.parent and not _holds(found.node, start, end):
            found = found.parent
        while child := _child_holding(found.node, start, end):
            found = Lineage(child, found)
        self._last = found
        return found

    def of(self, node: Node) -> Lineage:
        # A child may cover the same bytes as the node does.
        found = self.around(*node.byte_range)
        while found.parent and found.node != node:
            found = found.parent
        return found


def _holds(node: Node, start: int, end: int) -> bool:
    return node.start_byte <= start and end <= node.end_byte


def _child_holding(node: Node, start: int, end: int) -> Node | None:
    children = node.children
    begun = bisect_right(children, start, key=lambda child: child.start_byte)
    return children[begun - 1] if begun > 0 and _holds(children[begun - 1], start, end) else None
