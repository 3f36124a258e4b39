"""The methods of a Java tree, with the names that each calls and the fields that it mentions."""

from bisect import bisect_left
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import compress, count

from codevecs.languages.java import Java
from codevecs.languages.tree import METHOD_NAME, Tree

_CALL = "method_invocation"
_FIELDS = {"field_declaration", "constant_declaration"}
_WANTED = {_CALL, *Java.methods, *_FIELDS}


@dataclass(frozen=True, slots=True)
class Method:
    node: int  # Its declaration in the tree.
    name: str
    is_constructor: bool
    has_body: bool  # A body counts only if it holds a token.
    callees: list[str]  # The names that it calls, each once, in order of first use.
    fields: list[str]  # The fields of its file that it mentions, likewise.


def methods(tree: Tree) -> list[Method]:
    """Every method and constructor of a tree, including those of nested classes."""
    declarations = []
    callees = []
    field_names: set[str] = set()
    for node in _positions(tree.labels, _WANTED):
        if tree.labels[node] in Java.methods:
            declarations.append(node)
        elif tree.labels[node] == _CALL:
            identifiers = _children_labelled(tree, node, "identifier")
            if identifiers:
                # In `object.name(...)`, the name is the last one.
                callees.append(identifiers[-1])
        else:
            # A declarator's first child is the name that it declares.
            declarators = _children_labelled(tree, node, "variable_declarator")
            field_names.update(tree.spellings[declarator + 1] for declarator in declarators)
    # In `a.first().second()`, the outer call comes first in the tree, but its name comes last.
    callees.sort()
    mentions = _field_mentions(tree, field_names, callees)

    found = []
    for node in declarations:
        children = {tree.labels[child]: child for child in tree.children(node)}
        # A syntax error can leave a declaration without its name.
        if METHOD_NAME in children:
            found.append(
                Method(
                    node=node,
                    name=tree.spellings[children[METHOD_NAME]],
                    is_constructor=tree.labels[node] != "method_declaration",
                    has_body="block" in children or "constructor_body" in children,
                    callees=_spellings_within(tree, node, callees),
                    fields=_spellings_within(tree, node, mentions),
                )
            )
    return found


def _positions(values: list[str], wanted: Set[str]) -> Iterator[int]:
    """The positions of the wanted values. This scans every node of a corpus, and is faster than a Python loop."""
    return compress(count(), map(wanted.__contains__, values))


def _children_labelled(tree: Tree, node: int, label: str) -> list[int]:
    """This runs for every call in a corpus, so it does not first make the list of all the children."""
    labels, ends = tree.labels, tree.ends
    found = []
    child = node + 1
    while child < ends[node]:
        if labels[child] == label:
            found.append(child)
        child = ends[child]
    return found


def _field_mentions(tree: Tree, field_names: set[str], callees: list[int]) -> list[int]:
    """The identifiers that are spelled like a field and are not the name in a call, in order."""
    identifiers = {node for node in _positions(tree.spellings, field_names) if tree.labels[node] == "identifier"}
    return sorted(identifiers.difference(callees))


def _spellings_within(tree: Tree, method: int, sorted_leaves: list[int]) -> list[str]:
    """The distinct spellings of those leaves that are inside a method, in order of first use."""
    first = bisect_left(sorted_leaves, method)
    end = bisect_left(sorted_leaves, tree.ends[method])
    return list(dict.fromkeys([tree.spellings[leaf] for leaf in sorted_leaves[first:end]]))
