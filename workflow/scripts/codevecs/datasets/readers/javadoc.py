"""A Java project's methods with the first sentence of their Javadoc, split by file."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Query, QueryCursor

from codevecs.datasets.comments import comment_dataset
from codevecs.datasets.dataset import Dataset, Files, Options
from codevecs.datasets.project import written_files
from codevecs.languages.grammars import concrete_tree, grammar


def description(javadoc: str) -> str:
    """The text before the first block tag or paragraph, with each inline tag replaced by what it shows."""
    text = re.sub(r"(?m)^\s*\*+", "", javadoc.removeprefix("/**").removesuffix("*/"))
    text = re.split(r"(?im)^\s*@|<p>", re.sub(r"(?i)^\s*<p>", "", text))[0]
    if "{@inheritDoc}" in text:
        return ""
    text = re.sub(r"\{@link(?:plain)?\s+[^\s(}]*(?:\([^)]*\))?\s+([^}]+)\}", r"\1", text)
    # The tags of `{@code List<T>}` are code, and must outlive the removal of HTML.
    return re.sub(r"\{@\w+\s*#?([^}]*)\}", lambda tag: tag[1].replace("<", "&lt;"), text)


def read(files: Files, options: Options) -> Dataset:
    query = Query(grammar("java").language, "((block_comment) @comment . (method_declaration body: (_)) @method)")
    too_large: list[str] = []

    def candidates() -> Iterator[tuple[str, str, str, str]]:
        for name, code in written_files(files["project"], too_large):
            for _, found in QueryCursor(query).matches(concrete_tree(code, "java")[1]):
                comment, method = ((found[key][0].text or b"").decode() for key in ("comment", "method"))
                if comment.startswith("/**"):
                    line, column = found["method"][0].start_point
                    yield f"{name}:{line + 1}:{column + 1}", method, description(comment), name

    dataset = comment_dataset(candidates(), options)
    return replace(dataset, facts=dataset.facts | {"too_large": too_large})
