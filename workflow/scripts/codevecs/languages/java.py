"""Java, and the mends for what its grammar cannot read."""

import re

from codevecs.languages.language import ConcreteTree, Language

_FILE_HEADER = re.compile(r"^[^\S\n]*(package|import)\s", re.MULTILINE)
# A doubled backslash is matched too, because its second half cannot start an escape.
_UNICODE_ESCAPES = re.compile(r"\\(?:\\|(?P<escapes>u+[0-9a-fA-F]{4}(?:\\u+[0-9a-fA-F]{4})*))")
# The dots are optional so that a long run of annotations is scanned once, and not again from each of them.
_ANNOTATIONS = re.compile(r"(?P<annotations>(?:@\w+(?:\.\w+)*\s*(?:\([^()]*\)\s*)?)+)(?P<dots>\.\.\.(?=\s*\w+\s*\)))?")


class Java(Language):
    name = "java"
    title = "Java"
    suffixes = (".java",)
    package = "tree_sitter_java"

    comments = frozenset({"line_comment", "block_comment"})
    strings = frozenset({"string_literal", "character_literal"})
    punctuation = frozenset({"asterisk"})
    operations = frozenset({"binary_expression", "unary_expression", "update_expression", "assignment_expression"})
    blocks = frozenset({"block", "constructor_body", "switch_block", "class_body"})
    methods = frozenset({"method_declaration", "constructor_declaration", "compact_constructor_declaration"})

    def is_statement(self, kind: str) -> bool:
        return kind.endswith("_statement") or kind in ("catch_clause", "finally_clause")

    def for_row(self, code: str) -> str:
        return Java.name if _FILE_HEADER.search(code) else JavaMember.name

    def concrete_tree(self, code: str) -> ConcreteTree:
        code = _translate_unicode_escapes(code)
        tree = self._parse(code)
        if tree.root.has_error and not _FILE_HEADER.search(code):
            # The grammar reads a method that comes without its class, but not such a constructor.
            member = self._parse_in_class(code)
            if member and not member.root.has_error:
                return member
        return tree

    def _parse(self, code: str) -> ConcreteTree:
        tree = super().concrete_tree(code)
        if tree.root.has_error and (mended := _move_varargs_annotations(code)) != code:
            return super().concrete_tree(mended)
        return tree

    def _parse_in_class(self, code: str) -> ConcreteTree | None:
        """Parse members inside a made-up class. The root is that class's body, so the class adds no token.

        Returns None if an unbalanced brace has ended the class early or broken it.
        """
        source, root = self._parse("class W {" + code + "\n}")
        body = root.children[0].child_by_field_name("body")
        return ConcreteTree(source, body) if body and root.child_count == 1 else None


class JavaMember(Java):
    """A method or a constructor that comes without its class, as a dataset's row may."""

    name = "java_member"

    def concrete_tree(self, code: str) -> ConcreteTree:
        code = _translate_unicode_escapes(code)
        return self._parse_in_class(code) or self._parse(code)


def _translate_unicode_escapes(code: str) -> str:
    """Java replaces each escape by its character before it reads anything else (JLS 3.3), so one may end a string."""
    return _UNICODE_ESCAPES.sub(_translated, code) if "\\u" in code else code


def _translated(match: re.Match[str]) -> str:
    if not match["escapes"]:
        return match[0]
    # The escapes are UTF-16 code units, so two of them may make one character.
    text = bytes.fromhex(match[0].replace("\\", "").replace("u", "")).decode("utf-16-be", "replace")
    # The grammar takes a NUL for the end of the file, and ends a line only at a line feed.
    return text.replace("\0", "\\u0000").replace("\r", "\n")


def _move_varargs_annotations(code: str) -> str:
    """Java writes `String @Marked ... names`, but the grammar expects `String ...@Marked names`."""
    return _ANNOTATIONS.sub(_dots_first, code)


def _dots_first(match: re.Match[str]) -> str:
    return f"...{match['annotations']} " if match["dots"] else match[0]
