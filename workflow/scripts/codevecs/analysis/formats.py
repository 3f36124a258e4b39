"""Write a table as Markdown, CSV or LaTeX. In each, a user's names stay text, whatever characters they hold."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from codevecs.analysis.table import Entry, Number, Table, is_bold, text
from codevecs.io.spreadsheet import as_text

_MARKDOWN_SYNTAX = re.compile(
    r"""
    [\\`*\[\]<|&~$\#]               # These are syntax anywhere,
    | ^[-+>]                        # these at the start of a line,
    | (?<![^\W_])_ | _(?![^\W_])    # and an underscore unless it is within a word.
    """,
    re.VERBOSE,
)
_LATEX_ESCAPES = str.maketrans(
    {letter: "\\" + letter for letter in "&%$#_{}"}
    # After the \\ that ends a row, these would be read as its arguments.
    | {letter: "{" + letter + "}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def _markdown(entry: Entry) -> str:
    if isinstance(entry, Number):
        return f"**{text(entry)}**" if entry.bold else text(entry)
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text(entry))


def _markdown_line(parts: Iterable[str]) -> str:
    return f"| {' | '.join(parts)} |"


def to_markdown(table: Table) -> str:
    alignments = ["--:" if table.is_numeric(column) else "---" for column in range(len(table.header))]
    lines = [f"**{_markdown(table.title)}**", ""]
    lines.append(_markdown_line(map(_markdown, table.header)))
    lines.append(_markdown_line(alignments))
    lines += [_markdown_line(map(_markdown, row)) for row in table.rows]
    lines.append("")
    lines += [f"- {_markdown(note)}" for note in table.notes]
    return "\n".join(lines) + "\n"


def _csv(entry: Entry) -> str:
    content = entry.text if isinstance(entry, Number) else text(entry)
    is_plain_number = isinstance(entry, Number) and re.fullmatch(r"[-+]?[\d.]+", content)
    return content if is_plain_number else as_text(content)


def to_csv(table: Table) -> str:
    """Summary rows come last. `bold` names a row's bold columns, and the first row's `notes` has the notes."""
    rows = [row for position, row in enumerate(table.rows) if position not in table.summary_rows]
    rows += [table.rows[position] for position in sorted(table.summary_rows)]
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_csv, [*table.header, "bold", "notes"]))
    for position, row in enumerate(rows):
        bold = "; ".join(title for title, entry in zip(table.header, row, strict=True) if is_bold(entry))
        notes = " ".join(table.notes) if position == 0 else ""
        writer.writerow(map(_csv, [*row, bold, notes]))
    return out.getvalue()


def _latex(entry: Entry) -> str:
    escaped = text(entry).translate(_LATEX_ESCAPES)
    return rf"\textbf{{{escaped}}}" if is_bold(entry) else escaped


def _latex_line(row: Sequence[Entry]) -> str:
    return " & ".join(map(_latex, row)) + r" \\"


def _latex_alignment(table: Table, column: int) -> str:
    if table.is_numeric(column):
        return "r"
    return "p{6cm}" if table.is_prose(column) else "l"


def to_latex(table: Table) -> str:
    r"""A float to `\input`. It needs only graphicx."""
    alignments = "".join(_latex_alignment(table, column) for column in range(len(table.header)))
    # LaTeX numbers its tables itself.
    caption = re.sub(r"^Table [0-9]+[.] ", "", table.title)
    lines = [
        r"\begin{table*}",
        rf"\caption{{{_latex(caption)}}}",
        r"\centering\small",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\hline",
        _latex_line(table.header),
        r"\hline",
        *map(_latex_line, table.rows),
        r"\hline",
        r"\end{tabular}}",
        rf"\par\smallskip\raggedright\scriptsize {' '.join(map(_latex, table.notes))}\par",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


# The function that writes each kind of file, by its suffix.
FORMATS: dict[str, Callable[[Table], str]] = {".md": to_markdown, ".csv": to_csv, ".tex": to_latex}
