"""Read a user's tables: of examples, and of the programs that examples name."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from codevecs.config.settings import Settings
from codevecs.errors import InputError
from codevecs.io.table_rows import MissingColumns, join_tokens
from codevecs.io.tables import format_of, read_lines, read_table

# The columns that may give an example's programs: the code itself, the names of files, or ids in another table.
_OF_ONE_PROGRAM = (("code",), ("file",))
_OF_A_PAIR = (("code", "other_code"), ("file", "other_file"), ("id1", "id2"))
_BARE_PAIR = re.compile(r"([^\s,;]+)[\s,;]+([^\s,;]+)[\s,;]+([^\s,;]+)")
_WRITTEN_LIST = r"""(?s)\[(['"].*['"])?\]"""


class Columns(Settings):
    """Your name for each column of a table, where it is not the same. Case does not matter."""

    code: str | None = None
    """The column of the program."""
    other_code: str | None = None
    """The column of a clone pair's second program."""
    file: str | None = None
    """In place of `code`, the column that names the program's file, or gives its id in a table of programs."""
    other_file: str | None = None
    """In place of `other_code`, the column that names a clone pair's second program."""
    label: str | None = None
    """The column of the label, or of the comment."""
    split: str | None = None
    """The column that says train, validation or test. Without one, a split is drawn."""
    group: str | None = None
    """The column of a group, such as a file or a project, whose examples are split and resampled together."""
    id: str | None = None
    """The column of each example's own name, or of each program's id. Without one, the examples are numbered."""


@dataclass(frozen=True)
class TableReader:
    columns: Columns
    has_pairs: bool
    encoding: str

    def examples(self, path: Path) -> pd.DataFrame:
        """Rows that hold their programs in `code` and `other_code`, or name them in `file` and `other_file`."""
        failures = []
        for required, optional in self._forms():
            try:
                return self._read(path, required, optional).rename(columns={"id1": "file", "id2": "other_file"})
            except MissingColumns as error:
                failures.append(error)
        if self.has_pairs and format_of(path.name) in (".txt", ".csv", ".tsv"):
            pairs = self._bare_pairs(path)
            if pairs is not None:
                return pairs
        raise failures[0]

    def programs(self, path: Path) -> pd.DataFrame:
        """Rows with each program's `id` and `code`."""
        try:
            return self._read(path, ["id", "code"], [])
        except MissingColumns as error:
            # These are CodeXGLUE's names.
            theirs = TableReader(Columns(id="idx", code="func"), self.has_pairs, self.encoding)
            try:
                return theirs._read(path, ["id", "code"], [])
            except MissingColumns:
                raise error from None

    def _forms(self) -> list[tuple[list[str], list[str]]]:
        """For each form that a table of examples may have, the columns that it needs and those that it may have."""
        renamed = self.columns.as_dict()
        forms = []
        for programs in _OF_A_PAIR if self.has_pairs else _OF_ONE_PROGRAM:
            if "file" in renamed and "file" not in programs:
                continue
            # A column that the user has named must be there, even if the task could do without it. Where the
            # examples only name their programs, `id` may be meant for the table of those.
            extras = ["split", "group", "id"]
            named = [role for role in extras if role in renamed and (role != "id" or "code" in programs)]
            forms.append(([*programs, "label", *named], [role for role in extras if role not in named]))
        return forms

    def _read(self, path: Path, required: list[str], optional: list[str]) -> pd.DataFrame:
        renamed = self.columns.as_dict()
        names = {role: renamed.get(role, role).strip().lower() for role in (*required, *optional)}
        # With `columns: {label: group}`, the table's `group` is the label and nothing else.
        taken = {name.strip().lower() for name in renamed.values()}
        names = {role: name for role, name in names.items() if role in (*required, *renamed) or name not in taken}
        table = read_table(path, [names[role] for role in required], list(names.values()), self.encoding)
        if table.columns.has_duplicates:
            repeated = table.columns[table.columns.duplicated()][0]
            raise InputError(f"{path} has two columns called {repeated!r}. Rename one.")
        rows = pd.DataFrame({role: table[name] for role, name in names.items() if name in table})
        for role in rows.columns.intersection(["code", "other_code", "label"]):
            rows[role] = _with_lists_joined(rows[role])
        return pd.concat({f"{path}, {table.index.name}": rows})

    def _bare_pairs(self, path: Path) -> pd.DataFrame | None:
        """Lines of two ids and a label, with no header. None if the file does not start with such a line."""
        lines = {number: line.strip() for number, line in enumerate(read_lines(path, self.encoding), start=1)}
        rows: dict[int, tuple[str, ...]] = {}
        for number, line in lines.items():
            if not line:
                continue
            pair = _BARE_PAIR.fullmatch(line)
            if not rows and not (pair and re.fullmatch(r"-?[\d.]+|true|false", pair[3].lower())):
                return None
            if not pair:
                raise InputError(f"{path}, line {number}: {line[:60]!r} should be two ids and a label.")
            rows[number] = pair.groups()
        table = pd.DataFrame(list(rows.values()), list(rows), ["file", "other_file", "label"], dtype=str)
        return pd.concat({f"{path}, line": table})


def _with_lists_joined(column: pd.Series) -> pd.Series:
    """Pandas saves a list of tokens in a CSV file as Python writes it. A column of those becomes the tokens."""
    if column.empty or not column.str.startswith("[").all() or not column.str.fullmatch(_WRITTEN_LIST).all():
        return column
    try:
        return column.map(lambda cell: join_tokens(ast.literal_eval(cell)))
    except (ValueError, SyntaxError, AttributeError, RecursionError):
        return column
