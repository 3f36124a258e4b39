"""The tokens and the statements of Python code, by Python's own tokeniser and parser."""

import ast
import io
import tokenize


def tokens(code):
    """The names, keywords and numbers of the code, with those between the braces of its f-strings."""
    found = []
    previous = None
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        # An f-string comes in pieces, and the letter of `!r` comes as a name.
        if token.type in (tokenize.NAME, tokenize.NUMBER) and previous != "!":
            found.append(token.string)
        previous = token.string
    return found


def statement_count(code):
    """A statement that is only a literal of text or `...`, as a docstring is, has no token and does not count."""
    return sum(isinstance(node, ast.stmt) and not _is_text(node) for node in ast.walk(ast.parse(code)))


def _is_text(node):
    return isinstance(node, ast.Expr) and not tokens(ast.unparse(node))
