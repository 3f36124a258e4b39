"""The tokens and the statements of Python code, by Python's own tokeniser and parser."""

import ast
import io
import tokenize


def tokens(code):
    """The names, keywords and numbers of the code, with those between the braces of its f-strings."""
    found = []
    previous = None
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        # From Python 3.12, an f-string comes in pieces, and the letter of `!r` comes as a name.
        if token.type in (tokenize.NAME, tokenize.NUMBER) and previous != "!":
            found.append(token.string)
        elif token.type == tokenize.STRING and "f" in token.string[:2].lower().split("'")[0].split('"')[0]:
            found += _tokens_in_braces(ast.parse(token.string, mode="eval").body)
        previous = token.string
    return found


def _tokens_in_braces(f_string):
    found = []
    for part in f_string.values:
        if isinstance(part, ast.FormattedValue):
            found += tokens(ast.unparse(part.value))
            if part.format_spec:
                found += _tokens_in_braces(part.format_spec)
    return found


def statement_count(code):
    """A statement that is only a literal of text or `...`, as a docstring is, has no token and does not count."""
    return sum(isinstance(node, ast.stmt) and not _is_text(node) for node in ast.walk(ast.parse(code)))


def _is_text(node):
    return isinstance(node, ast.Expr) and not tokens(ast.unparse(node))
