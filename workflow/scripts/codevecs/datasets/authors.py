"""Draw authors and their programs, for both forms of the Google Code Jam data."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from pydantic import Field

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.program_files import FileEncoding
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import SplitSeed
from codevecs.errors import InputError

# A submission with fewer characters than this, not counting white space, is left out.
_MIN_CHARACTERS = 100


class Submission(NamedTuple):
    """A submitted file. Of one author's submissions to one problem, the one that sorts last is kept."""

    author: str
    problem: str
    rank: tuple[Any, ...]  # A later submission has a higher rank.
    name: str
    code: str


class AuthorReader(Reader):
    """A reader of Code Jam submissions. A subclass lists them, and this class draws the dataset."""

    for_task = "authorship"

    folder: Source
    seed: SplitSeed = 1
    authors: Annotated[int, Field(ge=2)] = 250
    """The number of authors to draw."""
    programs: Annotated[int, Field(ge=2)] = 9
    """The number of programs to draw for each author. One of them is for testing."""
    validation: bool = False
    """Whether one of each author's training programs is held out for validation."""
    encoding: FileEncoding = UTF_8

    @abstractmethod
    def submissions(self, folder: Path, left_out: LeftOut) -> Iterator[Submission]:
        """Every Java submission in the folder, in any order. What cannot be used is added to `left_out`."""

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        by_author = _last_submissions(self.submissions(files["folder"], left_out))
        eligible = [author for author, solved in by_author.items() if len(solved) >= self.programs]
        if len(eligible) < self.authors:
            raise InputError(
                f"{files['folder']} has {len(eligible)} authors with {self.programs} or more problems, "
                f"and `authors` asks for {self.authors}."
            )
        rng = np.random.default_rng(self.seed)
        rows = []
        for author in sorted(rng.choice(eligible, self.authors, replace=False).tolist()):
            drawn = rng.permutation(len(by_author[author]))[: self.programs]
            for place, index in enumerate(drawn):
                submission = by_author[author][index]
                rows.append((submission.name, submission.code, author, author, self._split_at(place)))
        examples = pd.DataFrame(rows, columns=["id", "code", "label", "group", "split"])
        return Dataset.of_programs(examples, "java", {"eligible_authors": len(eligible)}, left_out)

    def _split_at(self, place: int) -> str:
        """The split of the program that is drawn in this place for its author."""
        if place == 0:
            return "test"
        if place == 1 and self.validation:
            return "validation"
        return "train"


def _last_submissions(submissions: Iterable[Submission]) -> dict[str, list[Submission]]:
    """Each author's last submission to each problem, if it is long enough. Authors and problems are sorted."""
    last: dict[tuple[str, str], Submission] = {}
    for submission in submissions:
        key = (submission.author, submission.problem)
        if key not in last or submission > last[key]:
            last[key] = submission
    by_author = defaultdict(list)
    for submission in sorted(last.values()):
        if len("".join(submission.code.split())) >= _MIN_CHARACTERS:
            by_author[submission.author].append(submission)
    return by_author
