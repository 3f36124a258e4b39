"""The one model of a table. `formats.py` writes it as Markdown, CSV and LaTeX, and `page.py` as HTML."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal

import pandas as pd

NOT_RUN = "not run"
# A column with an entry of more characters than this is prose, and wraps.
_PROSE_LENGTH = 40
SPREAD_NOTE = "± is the standard deviation over the seeds."


@dataclass(frozen=True)
class Number:
    """An entry that this package formatted from numbers. Every other entry is text, whatever it looks like."""

    text: str
    bold: bool = False
    # The standard deviation over the seeds, if there are several. CSV leaves it out, so that a score stays a number.
    spread: str = ""


Entry = str | Number


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    notes: Sequence[str] = ()
    # The positions of the rows that sum up other rows.
    summary_rows: frozenset[int] = frozenset()
    # A page shows this many of the first columns as headings over the rows that share them.
    group_columns: int = 0
    # Whether a phone shows each row as a list, so that no entry is hidden to the right.
    is_stacked: bool = False

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Number) for row in self.rows)

    def is_prose(self, column: int) -> bool:
        entries = [row[column] for position, row in enumerate(self.rows) if position not in self.summary_rows]
        return any(len(text(entry)) > _PROSE_LENGTH for entry in entries)

    def with_notes(self, notes: Sequence[str]) -> "Table":
        return replace(self, notes=[*self.notes, *notes])

    def with_summary_rows(self, rows: Sequence[Sequence[Entry]]) -> "Table":
        positions = range(len(self.rows), len(self.rows) + len(rows))
        return replace(self, rows=[*self.rows, *rows], summary_rows=self.summary_rows.union(positions))


def text(entry: Entry) -> str:
    """An entry on one line."""
    if isinstance(entry, Number):
        return f"{entry.text} ± {entry.spread}" if entry.spread else entry.text
    return " ".join(entry.split())


def is_bold(entry: Entry) -> bool:
    return isinstance(entry, Number) and entry.bold


def applying(sentences: Mapping[str, bool]) -> list[str]:
    """A note of those sentences that apply, or no note if none does."""
    note = " ".join(sentence for sentence, applies in sentences.items() if applies)
    return [note] if note else []


def without_gaps(table: Table) -> Table:
    """The table as a page shows it: without the columns and rows that have no result, which a note then names."""

    def is_gap(entry: Entry) -> bool:
        return text(entry) in ("", NOT_RUN)

    # The columns that name a row are followed by those that hold its results.
    numeric = [column for column in range(len(table.header)) if table.is_numeric(column)]
    first_result = min(numeric, default=table.group_columns + 1)
    rows = {place: row for place, row in enumerate(table.rows) if not all(map(is_gap, row[first_result:]))}
    columns = range(len(table.header))
    empty = [column for column in columns[first_result:] if all(is_gap(row[column]) for row in rows.values())]

    not_run = [table.header[column] for column in empty if any(text(row[column]) for row in rows.values())]
    for place, row in enumerate(table.rows):
        if place not in rows and place not in table.summary_rows and any(map(text, row[first_result:])):
            not_run.append(text(row[table.group_columns]))
    return replace(
        table,
        header=[table.header[column] for column in columns if column not in empty],
        rows=[[row[column] for column in columns if column not in empty] for row in rows.values()],
        summary_rows=frozenset(new for new, old in enumerate(rows) if old in table.summary_rows),
        notes=[*table.notes, f"Not run: {', '.join(dict.fromkeys(not_run))}."] if not_run else table.notes,
    )


def rounded(value: float) -> float:
    """Round half up at one decimal, as a reader would, and not by which binary neighbour of a tie the float is."""
    # Adding zero turns -0.0 into 0.0.
    return float(Decimal(f"{value:.9f}").quantize(Decimal("0.1"), ROUND_HALF_UP)) + 0.0


def number(value: float, bold: bool = False, missing: str = NOT_RUN) -> Number:
    """A value at one decimal. NaN is written as `missing`."""
    return Number(missing) if math.isnan(value) else Number(f"{rounded(value):.1f}", bold)


def signed(value: float, missing: str = NOT_RUN) -> Number:
    """A difference at one decimal, with its sign."""
    return Number(missing) if math.isnan(value) else Number(f"{rounded(value):+.1f}")


def gain_with_interval(gain: float, low: float, high: float) -> str:
    """Such as `+1.5 (-0.2, +3.0)`, or the gain alone if it has no interval."""
    if math.isnan(low):
        return signed(gain).text
    return f"{signed(gain).text} ({bound(low)}, {bound(high)})"


def bound(value: float) -> str:
    """An end of a verdict's interval. It keeps its sign when it rounds to zero, because the verdict turns on that."""
    return f"{math.copysign(rounded(value), value):+.1f}"


def best_marks(matrix: pd.DataFrame) -> pd.DataFrame:
    """Whether each score is the best of its row. Scores that print the same are tied, and each of them is best."""
    printed = matrix.map(rounded, na_action="ignore").astype(float)
    return printed.eq(printed.max(axis=1), axis=0)


def with_best_in_bold(scores: pd.Series, spreads: pd.Series | None = None) -> list[Number]:
    is_best = best_marks(scores.to_frame().T).iloc[0]
    numbers = [number(score, bold) for score, bold in zip(scores, is_best, strict=True)]
    if spreads is None:
        return numbers
    return [replace(one, spread=number(sd, missing="").text) for one, sd in zip(numbers, spreads, strict=True)]
