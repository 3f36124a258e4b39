"""What a view declares. A view is the form in which a model sees code, and each module of `views/` defines one."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator

from codevecs.config.settings import Settings
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.encoded import Encoded
from codevecs.languages.tree import Tree, parse
from codevecs.runtime.progress import progress


class View(Settings):
    """Turns a dataset's programs into arrays of ids. Its fields are a task's `encoding` settings."""

    @abstractmethod
    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        """`trees` has the syntax tree of each program, in order. A program is parsed only when its tree is taken."""


def encode(dataset: Dataset, view: View) -> tuple[Encoded, list[tuple[str, str]]]:
    """Encode a dataset, and list the id and the problem of each program that does not parse. Those stay in it."""
    problems = []

    def trees() -> Iterator[Tree]:
        with progress(len(dataset.programs), "programs") as bar:
            for program_id, code, language in dataset.programs[["id", "code", "language"]].itertuples(index=False):
                tree = parse(code, language)
                if tree.problem:
                    problems.append((program_id, tree.problem))
                bar.update()
                yield tree

    return view.encode(dataset, trees()), problems
