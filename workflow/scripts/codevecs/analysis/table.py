"""The one table model, and its Markdown, CSV and LaTeX."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_HALF_UP, Decimal

from codevecs.io.spreadsheet import as_text

NOT_RUN = "not run"
_PROSE = 40  # characters; a column with longer cells wraps


@dataclass(frozen=True)
class Figure:
    """A number that the product formatted. Every other cell is text, whatever it looks like."""

    text: str
    bold: bool = False


Cell = str | Figure


def rounded(value: float) -> float:
    """Half up at one decimal, as a reader would do it, and not by the binary neighbour of a tie."""
    return float(Decimal(f"{value:.9f}").quantize(Decimal("0.1"), ROUND_HALF_UP)) + 0.0


def figure(value: float, bold: bool = False, missing: str = NOT_RUN, sign: str = "") -> Figure:
    return Figure(missing) if math.isnan(value) else Figure(f"{rounded(value):{sign}.1f}", bold)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    summaries: frozenset[int] = field(default_factory=frozenset)  # the rows that sum up others

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)

    def is_prose(self, column: int) -> bool:
        return any(len(text(row[column])) > _PROSE for n, row in enumerate(self.rows) if n not in self.summaries)

    def with_notes(self, notes: Sequence[str]) -> "Table":
        return replace(self, notes=[*self.notes, *notes])


def text(cell: Cell) -> str:
    return cell.text if isinstance(cell, Figure) else " ".join(cell.split())


def is_bold(cell: Cell) -> bool:
    return isinstance(cell, Figure) and cell.bold


def _markdown(cell: Cell) -> str:
    if isinstance(cell, Figure):
        return f"**{cell.text}**" if cell.bold else cell.text
    # An underscore within a word and a `>` after other text are plain already.
    return re.sub(r"[\\`*\[\]<|&~$#]|^[-+>]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text(cell))


def to_markdown(table: Table) -> str:
    rule = ["--:" if table.is_numeric(column) else "---" for column in range(len(table.header))]
    lines = [map(_markdown, table.header), rule, *(map(_markdown, row) for row in table.rows)]
    grid = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"**{_markdown(table.title)}**\n\n{grid}\n" + "".join(f"- {_markdown(note)}\n" for note in table.notes)


def _csv(cell: Cell) -> str:
    content = text(cell)
    is_number = isinstance(cell, Figure) and re.fullmatch(r"[-+]?[\d.]+", content)
    return content if is_number else as_text(content)


def to_csv(table: Table) -> str:
    """Summary rows come last. `bold` names a row's bold columns, and the first row's `notes` has the notes."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*map(_csv, table.header), "bold", "notes"])
    for place, number in enumerate(sorted(range(len(table.rows)), key=table.summaries.__contains__)):
        row = table.rows[number]
        bold = "; ".join(name for name, cell in zip(table.header, row, strict=True) if is_bold(cell))
        writer.writerow(map(_csv, [*row, bold, "" if place else " ".join(table.notes)]))
    return out.getvalue()


_LATEX = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    | {letter: "{" + letter + "}" for letter in "[]*"}  # after \\, these would be read as its arguments
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def _latex(cell: Cell) -> str:
    escaped = text(cell).translate(_LATEX)
    return rf"\textbf{{{escaped}}}" if is_bold(cell) else escaped


def to_latex(table: Table) -> str:
    r"""A float to `\input`. It needs only graphicx."""
    shape = "".join(
        "r" if table.is_numeric(column) else "p{6cm}" if table.is_prose(column) else "l"
        for column in range(len(table.header))
    )
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [table.header, *table.rows])
    lines = [
        r"\begin{table*}",
        rf"\caption{{{_latex(re.sub(r'^Table [0-9]+[.] ', '', table.title))}}}",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{shape}}}",
        *(r"\hline", header, r"\hline", *rows, r"\hline"),
        r"\end{tabular}}",
        rf"\par\smallskip\raggedright\scriptsize {' '.join(map(_latex, table.notes))}\par",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


FORMATS = {"md": to_markdown, "csv": to_csv, "tex": to_latex}
