"""The methods of a Java tree, with the names that each calls and the fields that it mentions."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import compress, count

from codevecs.languages.tree import METHOD_NAME, METHODS, Tree

_FIELDS = ("field_declaration", "constant_declaration")
_WANTED = {*METHODS, *_FIELDS, "method_invocation"}


@dataclass(frozen=True, slots=True)
class Method:
    node: int
    name: str
    is_constructor: bool
    has_body: bool  # with a token in it
    callees: list[str]
    fields: list[str]


def methods(tree: Tree) -> list[Method]:
    """Every method and constructor, nested ones too. Callees and fields are distinct, in order of first use."""
    labels, spellings = tree.labels, tree.spellings
    declarations, callees, fields = [], [], set()
    for node in compress(count(), map(_WANTED.__contains__, labels)):
        label = labels[node]
        if label in METHODS:
            declarations.append(node)
        elif label == "method_invocation":
            # In `object.name(...)` the name is the last identifier among the children.
            callees += [child for child in tree.children(node) if labels[child] == "identifier"][-1:]
        else:
            fields |= {spellings[child + 1] for child in tree.children(node) if labels[child] == "variable_declarator"}
    callees.sort()
    named = compress(count(), map(fields.__contains__, spellings))
    uses = sorted({node for node in named if labels[node] == "identifier"} - set(callees))

    def within(method: int, nodes: list[int]) -> list[str]:
        inside = nodes[bisect_left(nodes, method) : bisect_left(nodes, tree.ends[method])]
        return list(dict.fromkeys(map(spellings.__getitem__, inside)))

    found = []
    for node in declarations:
        parts = {labels[child]: child for child in tree.children(node)}
        if METHOD_NAME in parts:
            found.append(
                Method(
                    node=node,
                    name=spellings[parts[METHOD_NAME]],
                    is_constructor=labels[node] != "method_declaration",
                    has_body="block" in parts or "constructor_body" in parts,
                    callees=within(node, callees),
                    fields=within(node, uses),
                )
            )
    return found
