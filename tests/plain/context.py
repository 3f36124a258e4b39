"""Tokens from a regular expression, and Algorithm 1 of Ding et al. on a recursively pruned tree."""

import re
from dataclasses import dataclass
from itertools import combinations

import tree_sitter_java
from tree_sitter import Language, Parser

METHODS = ("method_declaration", "constructor_declaration")
# It matches comments, strings and characters so as to skip them. Only a number or a word is captured.
LEXEME = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(\d[\w.]*|[\w$]+)""",
    re.DOTALL,
)


def tokens(code):
    return [token.lower() for token in LEXEME.findall(code) if token]


@dataclass(eq=False)
class Node:
    label: str
    token: str
    children: list


def prune(node):
    """The part of a tree-sitter node that holds tokens, or None if it holds none."""
    if not tokens(node.text.decode()):
        return None
    if not node.children:
        is_name = node == node.parent.child_by_field_name("name") and node.parent.type in METHODS
        if is_name:
            label = "method_name"
        elif node.is_named:
            label = node.type
        else:
            label = "keyword"
        return Node(label, node.text.decode().lower(), [])
    operators = [child.type for child in node.children if not child.is_named and not child.type.isalpha()]
    has_operator = re.fullmatch("(binary|unary|update|assignment)_expression", node.type)
    label = f"{node.type}:{operators[0]}" if has_operator else node.type
    return Node(label, "", list(filter(None, map(prune, node.children))))


def routes(node):
    """The lists of nodes that lead from `node` to itself and to each node below it."""
    return [[node], *([node, *route] for child in node.children for route in routes(child))]


def path_triples(code, length=0, width=0):
    """Try every pair of leaves in every method, and keep those within the limits. 0 lifts a limit."""
    root = prune(Parser(Language(tree_sitter_java.language())).parse(code.encode()).root_node)
    triples = []
    for method in (route[-1] for route in routes(root) if route[-1].label in METHODS):
        for one, other in combinations([route for route in routes(method) if route[-1].token], 2):
            shared = sum(a is b for a, b in zip(one, other, strict=False))
            top = one[shared - 1]
            up = one[shared:][::-1]
            down = other[shared:]
            apart = top.children.index(down[0]) - top.children.index(up[-1])
            if (not length or len(up) + len(down) <= length) and (not width or apart <= width):
                path = [*(f"{node.label}↑" for node in up), top.label, *(f"{node.label}↓" for node in down)]
                triples.append((one[-1].token, " ".join(path), other[-1].token))
    return triples
