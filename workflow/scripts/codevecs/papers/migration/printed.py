"""Read back the Markdown tables of a folder, and the notes under them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codevecs.analysis.notes import DEPARTURES_OPENING, GAPS_OPENING
from codevecs.papers.ding2022.published import OTHER_SETTINGS
from codevecs.results.manifest import RowEntry

_IDENTITY = re.compile(r"Study (?P<name>\S+), (one seed|the mean of [0-9]+ seeds)\. ?(?P<notes>.*)")
_FOOTNOTE = re.compile(r"\((?P<mark>[0-9]+)\) (?P<text>.*)")


@dataclass(frozen=True)
class PrintedTable:
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]


def read_tables(folder: Path) -> dict[str, PrintedTable]:
    """The whole tables of one folder, such as `tables/`, by name."""
    tables = {path.stem: _read_table(path) for path in sorted(folder.glob("*.md"))}
    return {name: table for name, table in tables.items() if table is not None}


def _read_table(path: Path) -> PrintedTable | None:
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    grid = [[_plain(entry) for entry in line[2:-2].split(" | ")] for line in lines if line.startswith("| ")]
    notes = [_plain(line[2:]) for line in lines if line.startswith("- ")]
    # Every table ends in notes, so one without them was cut short.
    if len(grid) < 2 or not notes or any(len(row) != len(grid[0]) for row in grid):
        return None
    # The second line of the grid holds only the columns' alignments.
    return PrintedTable(title=_plain(lines[0]), header=grid[0], rows=grid[2:], notes=notes)


def _plain(markdown: str) -> str:
    """Undo the bold type and the escapes."""
    if markdown.startswith("**"):
        markdown = markdown[2:-2]
    return re.sub(r"\\(.)", r"\1", markdown)


@dataclass(frozen=True)
class PrintedNotes:
    """What the notes under a table say about its study. Each part is empty if no table was built."""

    study_name: str = ""
    # The config's notes, joined by spaces.
    joined: str = ""
    departures: str = ""
    gaps: list[str] = field(default_factory=list)

    def departures_of(self, subject: str) -> list[str]:
        """Those that were printed for the corpus, a task or a column's title. Use this only where no record tells."""
        found = re.search(rf"(?:^|; ){re.escape(subject)}: (.*?\))(?:; |\.$)", self.departures)
        return re.split(r"(?<=\)), ", found[1]) if found else []


def read_notes(tables: Mapping[str, PrintedTable]) -> PrintedNotes:
    """Every table has the same notes, unless they were built from different configs. Table 3's are then taken."""
    table = tables.get("table3") or next(iter(tables.values()), None)
    if table is None:
        return PrintedNotes()

    def note_after(opening: str) -> str:
        return next((note.removeprefix(opening) for note in table.notes if note.startswith(opening)), "")

    identity = next(filter(None, map(_IDENTITY.fullmatch, table.notes)), None)
    return PrintedNotes(
        study_name=identity["name"] if identity else "",
        joined=identity["notes"] if identity else "",
        departures=note_after(DEPARTURES_OPENING),
        gaps=re.findall(r"[^\s,]+/[^\s,]+", note_after(GAPS_OPENING).removesuffix(".")),
    )


def notes_by_subject(joined: str, published: PrintedTable | None, rows: list[RowEntry]) -> dict[str, str]:
    """Cut the joined notes up again. The footnotes of the `published` table show what each of its notes concerns."""
    if published is None or not published.rows:
        return {"study": joined} if joined else {}
    subjects = _footnote_subjects(published, rows)
    # The longest come first, in case one note starts another.
    known = "|".join(map(re.escape, sorted(subjects, key=len, reverse=True)))
    pieces = re.split(f"({known})", joined) if known else [joined]
    notes: dict[str, str] = {}
    for piece in filter(None, map(str.strip, pieces)):
        unused = [subject for subject in subjects.get(piece, []) if subject not in notes]
        # No task or dataset has a space in its name, so a note with such a key is printed and marks no row.
        notes[unused[0] if unused else f"note {len(notes) + 1}"] = piece
    return notes


def _footnote_subjects(published: PrintedTable, rows: list[RowEntry]) -> dict[str, list[str]]:
    """For each footnote's text, the subjects that it can have: the study, or else tasks and datasets."""
    marks_by_title = {title: re.findall("[0-9]+", comparable) for title, comparable, *_ in published.rows}
    shown = [row for row in rows if row.title in marks_by_title]
    subjects = {}
    for footnote in filter(None, map(_FOOTNOTE.fullmatch, published.notes)):
        if footnote["text"].startswith(OTHER_SETTINGS):
            continue
        marked = [row for row in shown if footnote["mark"] in marks_by_title[row.title]]
        partly_marked_tasks = {row.task for row in shown if row not in marked}
        found = [row.dataset if row.task in partly_marked_tasks else row.task for row in marked]
        if marked == shown:
            found.insert(0, "study")
        subjects[footnote["text"]] = found
    return subjects
