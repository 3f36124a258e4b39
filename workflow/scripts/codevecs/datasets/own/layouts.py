"""Tell how a user's files are laid out, and read them as rows.

A folder is read as the first of these that it has: tables for the splits, a table, or a folder for each label. The
rows of a table hold their programs, or name programs that are files or are rows of another table.
"""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from codevecs.datasets.dataset import LeftOut
from codevecs.datasets.own.label_folders import rows_of_folders
from codevecs.datasets.own.references import code_by_id, with_code
from codevecs.datasets.own.split_lists import read_lists, split_by_lists
from codevecs.datasets.own.split_names import splits_in
from codevecs.datasets.own.table_files import joined, named_for_splits, parts_that_fit, read_parts, read_splits
from codevecs.datasets.own.tables import Columns, TableReader
from codevecs.datasets.program_files import (
    SOURCE_SUFFIXES,
    is_hidden,
    program_names,
    programs_in,
    visible_files,
    whole_files,
)
from codevecs.errors import InputError
from codevecs.io.table_rows import MissingColumns
from codevecs.io.tables import format_of, is_archive, is_table

_NAME_COLUMNS = (
    "If yours have other names, give them as `columns: {code: ..., label: ...}`, "
    "with `file` in place of `code` for a column that names the programs."
)


@dataclass(frozen=True)
class Layout:
    path: Path
    programs: Path | None  # Where the programs are that the tables name, if not in `path`.
    tables: TableReader
    language: str
    needs_table: bool
    left_out: LeftOut = field(default_factory=list)

    def rows(self) -> pd.DataFrame:
        try:
            return self._rows_of_folder() if self.path.is_dir() else self._with_code(self.tables.examples(self.path))
        except MissingColumns as error:
            raise InputError(f"{error} {_NAME_COLUMNS}") from error

    def _rows_of_folder(self) -> pd.DataFrame:
        names = visible_files(self.path)
        tables = [name for name in names if is_table(name)]
        texts = [name for name in names if format_of(name) == ".txt" and "/" not in name and splits_in(name)]
        lists = {}
        if not named_for_splits(tables):
            lists = read_lists(self.path, named_for_splits(texts), self.tables.encoding) if tables else {}
            if not lists:
                tables += texts
        parts = self._example_tables(tables, names)
        if not parts:
            code = programs_in(self.path, names, self.language, self.tables.encoding, self.left_out)
            return rows_of_folders(self.path, code, self.left_out)
        rows = joined(parts)
        if lists:
            rows = split_by_lists(rows, lists, self.path, self.left_out)
        others = [name for name in names if name not in parts and name not in lists]
        if "file" in rows and self.programs is None:
            return self._with_code_from(rows, self.path, others)
        self.left_out.extend((name, "it is not one of the dataset's tables") for name in others)
        return self._with_code(rows)

    def _example_tables(self, tables: list[str], names: list[str]) -> dict[str, pd.DataFrame]:
        """The rows of each file that lists examples. There are none if the folders give the labels."""
        if not tables:
            if self.needs_table:
                raise InputError(f"{self.path} holds no table, and this task and these options need one.")
            return {}
        try:
            if of_splits := named_for_splits(tables):
                return read_splits(self.path, of_splits, self.tables)
            return self._without_splits(tables)
        except InputError as error:
            programs = program_names([name for name in names if "/" in name], SOURCE_SUFFIXES)
            if self.needs_table or self.tables.columns != Columns() or len(programs) <= len(tables):
                raise
            # Among folders of programs, a table that lists no examples is a stray file, such as statistics. But one
            # that is large enough to name those programs may hold their labels, under other names for the columns.
            largest = max((self.path / name).stat().st_size for name in tables)
            if largest >= sum(len(Path(name).stem) + 1 for name in programs):
                advice = f" {_NAME_COLUMNS}" if isinstance(error, MissingColumns) else ""
                raise InputError(f"{error}{advice} If the folders are the labels, move the table away.") from error
            return {}

    def _without_splits(self, tables: list[str]) -> dict[str, pd.DataFrame]:
        parts = read_parts(self.path, tables, self.tables)
        if len(splits_in(" ".join(parts))) > 1:
            raise InputError(f"{self.path} has files for some splits, such as {min(parts)}, and none for training.")
        return parts

    def _with_code(self, rows: pd.DataFrame) -> pd.DataFrame:
        """For rows whose programs, if they only name them, are where the option `programs` says."""
        if "file" not in rows:
            if self.programs is not None:
                raise InputError(
                    f"{self.path} holds the code itself, so `programs` would not be read. Remove that option, or "
                    "give the column that names the programs as `columns: {file: ...}`."
                )
            return rows
        if self.programs is None:
            raise InputError(
                f"{self.path} only names its programs. Give `path` the folder that holds both this table and them, "
                "or say where they are with `programs`."
            )
        if self.programs.is_dir():
            return self._with_code_from(rows, self.programs, visible_files(self.programs))
        return self._with_code_from(rows, self.programs.parent, [self.programs.name])

    def _with_code_from(self, rows: pd.DataFrame, folder: Path, names: list[str]) -> pd.DataFrame:
        """The programs are in a table among these files, or else are the files themselves and those of archives."""
        where = str(self.programs or self.path)
        tables = [name for name in names if is_table(name)]
        try:
            parts = parts_that_fit(folder, tables, self.tables.programs, "programs", "programs") if tables else {}
        except MissingColumns:
            if len(program_names(names, SOURCE_SUFFIXES)) < len(tables) and not any(map(is_archive, names)):
                raise
            parts = {}
        if not parts:
            return with_code(rows, self._files(folder, names), True, where, self.left_out)
        self.left_out.extend((name, "it is not one of the dataset's tables") for name in names if name not in parts)
        return with_code(rows, code_by_id(pd.concat(parts.values())), False, where, self.left_out)

    def _files(self, folder: Path, names: list[str]) -> dict[str, str]:
        encoding = self.tables.encoding
        loose = [name for name in names if not is_archive(name)]
        code = programs_in(folder, loose, self.language, encoding, self.left_out)
        for archive in filter(is_archive, names):
            for name, text in whole_files(folder / archive, encoding, self.left_out, (*SOURCE_SUFFIXES, ".txt")):
                name = name.removeprefix("./")
                # An archive may have been unpacked where it lies, and then its files are here already.
                if not is_hidden(name) and code.setdefault(name, text) != text:
                    raise InputError(f"{folder} holds two different {name}, one in {archive}. Name one as `programs`.")
        return code
