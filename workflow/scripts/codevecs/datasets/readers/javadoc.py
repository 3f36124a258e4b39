"""Make comment examples from a Java project's Javadoc."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Query, QueryCursor

from codevecs.config.settings import Source
from codevecs.datasets.comments import CommentedMethod, Duplicates, comment_dataset
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.project import ProjectFiles
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import SplitSeed
from codevecs.languages.grammars import concrete_tree, grammar

_METHOD_AFTER_COMMENT = "((block_comment) @comment . (method_declaration body: (_)) @method)"

_MARGIN = re.compile(r"^\s*\*+", re.MULTILINE)
_OPENING_PARAGRAPH = re.compile(r"^\s*<p>", re.IGNORECASE)
_BLOCK_TAG_OR_PARAGRAPH = re.compile(r"^\s*@|<p>", re.IGNORECASE | re.MULTILINE)
# Such as `{@link Set#add(Object) the label}`.
_LABELLED_LINK = re.compile(r"\{@link(?:plain)?\s+[^\s(}]*(?:\([^)]*\))?\s+(?P<label>[^}]+)\}")
# Such as `{@code List<T>}` or `{@link #size}`.
_INLINE_TAG = re.compile(r"\{@\w+\s*#?(?P<text>[^}]*)\}")


class Javadoc(Reader):
    """A Java project's methods, each with the first sentence of its Javadoc. They are split by file."""

    for_task = "comments"

    project: Source
    """The project's source, as a folder or an archive. Its tests and generated stubs are left out."""
    seed: SplitSeed = 1
    duplicates: Duplicates = "drop"

    def read(self, files: Files) -> Dataset:
        project = ProjectFiles(files["project"])
        dataset = comment_dataset(_documented_methods(project), self.duplicates, self.seed)
        return replace(dataset, facts=dataset.facts | {"too_large": project.too_large})


def _documented_methods(project: ProjectFiles) -> Iterator[CommentedMethod]:
    query = Query(grammar("java").language, _METHOD_AFTER_COMMENT)
    for file, code in project:
        _, root = concrete_tree(code, "java")
        for _, captures in QueryCursor(query).matches(root):
            comment = (captures["comment"][0].text or b"").decode()
            if comment.startswith("/**"):
                method = captures["method"][0]
                row, column = method.start_point
                key = f"{file}:{row + 1}:{column + 1}"
                yield CommentedMethod(key, (method.text or b"").decode(), _description(comment), group=file)


def _description(javadoc: str) -> str:
    """The text before the first block tag or paragraph, with each inline tag replaced by what it shows."""
    text = _MARGIN.sub("", javadoc.removeprefix("/**").removesuffix("*/"))
    text = _OPENING_PARAGRAPH.sub("", text)
    text = _BLOCK_TAG_OR_PARAGRAPH.split(text)[0]
    if "{@inheritDoc}" in text:
        return ""
    text = _LABELLED_LINK.sub(r"\g<label>", text)
    # The `<T>` of `{@code List<T>}` is code. It is escaped, so that it is not taken for HTML and removed.
    return _INLINE_TAG.sub(lambda tag: tag["text"].replace("<", "&lt;"), text)
