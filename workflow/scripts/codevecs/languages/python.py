"""Python 2 and 3."""

from codevecs.languages.language import Language

_DEFINITIONS = ("function_definition", "class_definition")
_BRANCHES = ("elif_clause", "else_clause", "except_clause", "finally_clause", "case_clause")


class Python(Language):
    """The grammar reads a method at any indentation, so a row that was cut out of its class needs no mend."""

    name = "python"
    title = "Python"
    suffixes = (".py",)
    package = "tree_sitter_python"

    comments = frozenset({"comment", "line_continuation"})
    strings = frozenset({"string", "string_content"})
    # The names between an f-string's braces are code.
    templates = frozenset({"string"})
    punctuation = frozenset({"string_start", "string_end", "type_conversion", "ellipsis"})
    operations = frozenset(
        {"binary_operator", "unary_operator", "comparison_operator", "assignment", "augmented_assignment"}
    )
    blocks = frozenset({"block"})

    def is_statement(self, kind: str) -> bool:
        return kind.endswith("_statement") or kind in _DEFINITIONS or kind in _BRANCHES
