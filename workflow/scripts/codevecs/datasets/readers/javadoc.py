"""Make comment examples from a Java project's Javadoc."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from tree_sitter import Query, QueryCursor

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.comment_text import description
from codevecs.datasets.comments import CommentedMethod, Duplicates, comment_dataset
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.program_files import FileEncoding
from codevecs.datasets.project import java_trees, project_files
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import SplitSeed
from codevecs.languages.grammars import grammar
from codevecs.languages.language import ConcreteTree

_METHOD_AFTER_COMMENT = "((block_comment) @comment . (method_declaration body: (_)) @method)"


class Javadoc(Reader):
    """A Java project's methods, each with the first sentence of its Javadoc. They are split by file."""

    for_task = "comments"

    project: Source
    """The project's source, as a folder or an archive. Its tests and generated stubs are left out."""
    seed: SplitSeed = 1
    duplicates: Duplicates = "drop"
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        project = java_trees(project_files(files["project"], self.encoding, left_out), left_out)
        dataset = comment_dataset(_documented_methods(project), self.duplicates, self.seed)
        return replace(dataset, left_out=[*left_out, *dataset.left_out])


def _documented_methods(project: Iterable[tuple[str, ConcreteTree]]) -> Iterator[CommentedMethod]:
    query = Query(grammar("java").language, _METHOD_AFTER_COMMENT)
    for file, tree in project:
        for _, captures in QueryCursor(query).matches(tree.root):
            comment = (captures["comment"][0].text or b"").decode()
            if comment.startswith("/**"):
                method = captures["method"][0]
                row, column = method.start_point
                key = f"{file}:{row + 1}:{column + 1}"
                yield CommentedMethod(key, (method.text or b"").decode(), description(comment), group=file)
