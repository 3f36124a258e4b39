"""The syntax tree, pruned to its tokens. The corpus and the datasets both take their tokens from its leaves."""

from dataclasses import dataclass

from tree_sitter import Node

from codevecs.languages.grammars import Role, grammar
from codevecs.languages.language import Language
from codevecs.languages.registry import language_named

# The label of the identifier that names a method in its declaration.
METHOD_NAME = "method_name"

# These limits are above what real code has. Code that is past one of them is skipped, and listed as a problem.
MAX_CHARACTERS = 10_000_000
MAX_DEPTH = 20_000
MAX_METHOD_NODES = 200_000
# A method of an anonymous class is also part of each method around it, so the work grows with the square of this.
MAX_NESTED_METHODS = 20

# Punctuation that a grammar joins to the front of a token, as in `@interface`, `# define` and `-1`.
_PREFIXES = "@#+- \t"


@dataclass(frozen=True, slots=True)
class Tree:
    """A tree as three lists with an entry for each node, in pre-order. Node 0 is the root."""

    labels: list[str]  # The kind of each node, such as `if_statement`.
    ends: list[int]  # The subtree of node `n` is `range(n, ends[n])`.
    spellings: list[str]  # A leaf's text in its original case, and "" for an inner node.
    language: Language
    problem: str | None = None  # Where the first syntax error is, or why the tree was left empty.

    def children(self, node: int) -> list[int]:
        found = []
        child = node + 1
        while child < self.ends[node]:
            found.append(child)
            child = self.ends[child]
        return found

    def words(self) -> list[str]:
        """The tokens in their original case."""
        return list(filter(None, self.spellings))

    def tokens(self) -> list[str]:
        """The tokens in lower case."""
        return list(map(str.lower, filter(None, self.spellings)))


def parse(code: str, language: str = "java", lines: set[int] | None = None) -> Tree:
    """Parse `code`, and drop its comments, strings and punctuation.

    If `lines` is given, the numbers of the lines that hold a token are added to it, counted from 0.
    """
    rules = language_named(language)
    if len(code) > MAX_CHARACTERS:
        return _skipped(rules, f"over {MAX_CHARACTERS:,} characters")
    source, root = rules.concrete_tree(code)
    tree = _prune(source, root, rules, lines)
    if _has_oversized_method(tree):
        return _skipped(rules, f"a method has over {MAX_METHOD_NODES:,} nodes")
    return tree


def _prune(source: bytes, root: Node, language: Language, lines: set[int] | None) -> Tree:
    """Walk the concrete tree, and keep the nodes that hold a token.

    Most of an extraction's time is spent in this loop, so it calls no helper and keeps what it needs in local names.
    It does not recurse, because real code has trees that are thousands of levels deep.
    """
    labels = [root.type]
    ends = [1]
    spellings = [""]
    cursor = root.walk()
    go_down = cursor.goto_first_child
    go_right = cursor.goto_next_sibling
    go_up = cursor.goto_parent
    kinds = grammar(language.name).kinds
    methods = language.methods
    operations = language.operations
    kept = Role.KEPT
    operator = Role.OPERATOR

    # The nodes of the pruned tree that lead from its root to the cursor. Their ends are not known yet.
    ancestors = [0] if go_down() else []
    open_methods: list[int] = []
    while ancestors:
        node: Node = cursor.node  # type: ignore[assignment]
        role, label = kinds[node.kind_id]
        if role is kept:
            # An identifier is the commonest node and is always a leaf, so the cursor need not try to enter it.
            if label != "identifier" and go_down():
                if len(ancestors) > MAX_DEPTH:
                    return _skipped(language, f"nested over {MAX_DEPTH:,} deep")
                ancestors.append(len(labels))
                labels.append(label)
                ends.append(0)
                spellings.append("")
                continue
            text = source[node.start_byte : node.end_byte].decode("utf-8", "replace").lstrip(_PREFIXES)
            # The parser invents empty nodes to mend errors, and wraps stray characters in ERROR. Neither is a token.
            if text and label != "ERROR":
                if label == "identifier" and labels[ancestors[-1]] in methods:
                    label = METHOD_NAME
                    open_methods = [method for method in open_methods if not ends[method]] + ancestors[-1:]
                    if len(open_methods) > MAX_NESTED_METHODS:
                        return _skipped(language, f"methods are nested over {MAX_NESTED_METHODS} deep")
                labels.append(label)
                ends.append(len(labels))
                spellings.append(text)
                if lines is not None:
                    lines.add(node.start_point[0])
        elif role is operator and labels[ancestors[-1]] in operations:
            labels[ancestors[-1]] += ":" + label

        # Move to the next sibling. Where there is none, the parent is complete, and its own sibling is next.
        while ancestors and not go_right():
            go_up()
            parent = ancestors.pop()
            if parent != 0 and parent == len(labels) - 1:
                # Nothing below it was kept, so it holds no token.
                del labels[parent], ends[parent], spellings[parent]
            else:
                ends[parent] = len(labels)
    return Tree(labels, ends, spellings, language, _first_error(root))


def _has_oversized_method(tree: Tree) -> bool:
    if len(tree.labels) <= MAX_METHOD_NODES:
        return False
    methods = tree.language.methods
    return any(label in methods and tree.ends[node] - node > MAX_METHOD_NODES for node, label in enumerate(tree.labels))


def _skipped(language: Language, reason: str) -> Tree:
    return Tree(labels=["program"], ends=[1], spellings=[""], language=language, problem=f"skipped: {reason}")


def _first_error(node: Node) -> str | None:
    """Follow the first broken child down to the smallest node that holds the error, and name its line."""
    if not node.has_error:
        return None
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return f"syntax error at line {node.start_point[0] + 1}"
