"""C++."""

from codevecs.languages.language import Language, Suffixes


class Cpp(Language):
    name = "cpp"
    title = "C++"
    suffixes: Suffixes = (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".c", ".h")
    package = "tree_sitter_cpp"

    # The grammar does not parse a macro's body, which is a `preproc_arg`.
    comments = frozenset({"comment", "preproc_arg"})
    strings = frozenset({"string_literal", "raw_string_literal", "char_literal", "system_lib_string"})
    punctuation = frozenset({"variadic_declarator", "lambda_default_capture"})
    operations = frozenset(
        {"binary_expression", "unary_expression", "update_expression", "assignment_expression", "pointer_expression"}
    )
    blocks = frozenset({"compound_statement"})

    def is_statement(self, kind: str) -> bool:
        # An `init_statement` is part of a condition, as in `if (int n = size(); n > 0)`.
        return (kind.endswith("_statement") and kind != "init_statement") or kind in ("else_clause", "catch_clause")
