"""The syntax tree pruned to its tokens. Its leaves are the project's one tokeniser."""

from dataclasses import dataclass

from tree_sitter import Node

from codevecs.languages.grammars import OPERATIONS, Role, concrete_tree, grammar

METHODS = frozenset({"method_declaration", "constructor_declaration", "compact_constructor_declaration"})
METHOD_NAME = "method_name"
_PREFIXES = "@#+- \t"  # punctuation that a grammar joins to a token: `@interface`, `# define`, `-1`

# Above what real code has. Past them, code is skipped and listed.
MAX_CHARACTERS = 10_000_000
MAX_DEPTH = 20_000
MAX_METHOD_NODES = 200_000


@dataclass(frozen=True, slots=True)
class Tree:
    """Nodes in pre-order. The subtree of node `n` is `range(n, ends[n])`; node 0 is the root."""

    labels: list[str]
    ends: list[int]
    spellings: list[str]  # a leaf's text in its original case; "" for an inner node
    problem: str | None = None  # where the first syntax error is, or why the tree was left empty

    def children(self, node: int) -> list[int]:
        found, child = [], node + 1
        while child < self.ends[node]:
            found.append(child)
            child = self.ends[child]
        return found

    def words(self) -> list[str]:
        """The tokens in their original case."""
        return list(filter(None, self.spellings))

    def tokens(self) -> list[str]:
        return list(map(str.lower, filter(None, self.spellings)))


def parse(code: str, language: str = "java", lines: set[int] | None = None) -> Tree:
    """Parse `code`. If `lines` is given, the numbers of the lines that hold a token are added to it."""
    if len(code) > MAX_CHARACTERS:
        return _skipped(f"over {MAX_CHARACTERS:,} characters")
    source, root = concrete_tree(code, language)
    kinds = grammar(language).kinds
    labels, ends, spellings, open_nodes = [root.type], [1], [""], [0]
    cursor = root.walk()
    down, right, up = cursor.goto_first_child, cursor.goto_next_sibling, cursor.goto_parent
    kept, operator = Role.KEPT, Role.OPERATOR
    if not down():
        open_nodes.clear()
    # No recursion: real code has trees that are thousands of levels deep.
    while open_nodes:
        node: Node = cursor.node  # type: ignore[assignment]
        role, label = kinds[node.kind_id]
        if role is kept:
            if label != "identifier" and down():
                if len(open_nodes) > MAX_DEPTH:
                    return _skipped(f"nested over {MAX_DEPTH:,} deep")
                open_nodes.append(len(labels))
                labels.append(label)
                ends.append(0)
                spellings.append("")
                continue
            text = source[node.start_byte : node.end_byte].decode("utf-8", "replace").lstrip(_PREFIXES)
            # The parser invents empty nodes to mend errors, and wraps stray characters in ERROR.
            if text and label != "ERROR":
                is_name = label == "identifier" and labels[open_nodes[-1]] in METHODS
                labels.append(METHOD_NAME if is_name else label)
                ends.append(len(labels))
                spellings.append(text)
                if lines is not None:
                    lines.add(node.start_point[0])
        elif role is operator and labels[open_nodes[-1]] in OPERATIONS:
            labels[open_nodes[-1]] += ":" + label
        while open_nodes and not right():
            up()
            closed = open_nodes.pop()
            if closed and closed == len(labels) - 1:  # it holds no token
                del labels[closed], ends[closed], spellings[closed]
            else:
                ends[closed] = len(labels)
    if len(labels) > MAX_METHOD_NODES and any(
        label in METHODS and ends[start] - start > MAX_METHOD_NODES for start, label in enumerate(labels)
    ):
        return _skipped(f"a method has over {MAX_METHOD_NODES:,} nodes")
    return Tree(labels, ends, spellings, _first_error(root))


def _skipped(reason: str) -> Tree:
    return Tree(["program"], [1], [""], f"skipped: {reason}")


def _first_error(node: Node) -> str | None:
    if not node.has_error:
        return None
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return f"syntax error at line {node.start_point[0] + 1}"
