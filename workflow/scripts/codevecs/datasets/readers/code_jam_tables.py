"""Read Google Code Jam submissions that are rows of yearly tables."""

from collections.abc import Iterator
from pathlib import Path

from codevecs.config.settings import Source
from codevecs.datasets.authors import AuthorReader, Submission
from codevecs.datasets.dataset import LeftOut
from codevecs.io.separated import parse_separated
from codevecs.languages.files import decode

_COLUMNS = ["username", "task", "full_path", "flines"]


class CodeJamTables(AuthorReader):
    """Google Code Jam as Petrik and Chuda (2021) collected it: a table for each year, with a row for each file.

    One Java file is kept for each author and problem: the longest of the last solution. Solutions to a problem's small
    and large inputs are often one program, which could otherwise be both trained and tested on.
    """

    folder: Source
    """Holds `gcj<year>.csv`, with the columns `username`, `task`, `full_path` and `flines`."""

    def submissions(self, folder: Path, left_out: LeftOut) -> Iterator[Submission]:
        for path in sorted(folder.rglob("gcj*.csv")):
            # The submitted files are in any encoding, and some hold NUL bytes.
            table = parse_separated(path, decode(path.read_bytes(), self.encoding).replace("\0", ""), _COLUMNS)
            is_java = table["full_path"].str.lower().str.endswith(".java")
            # A table may lack the column `solution`.
            rows = table[is_java].reindex(columns=[*_COLUMNS, "solution"], fill_value="")
            for author, task, file, code, solution in rows.itertuples(index=False):
                problem = f"{path.name}/{task}"
                yield Submission(author, problem, (solution, len(code)), f"{author}/{problem}/{file}", code)
