"""Render a report as one HTML page that needs no other file."""

import base64
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import jinja2

from codevecs.analysis.notes import gap_note, page_notes, why_not_run
from codevecs.analysis.table import Entry, Table, is_bold, text, without_gaps
from codevecs.results.manifest import Manifest

if TYPE_CHECKING:
    from codevecs.analysis.figures import Draw

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Drawing:
    """A figure. It is drawn only if the page shows it, once for wide screens and once for phones."""

    draw: "Draw"
    # The wide form, if it has been drawn already.
    svg: Path | None = None

    def encoded(self) -> tuple[str, str] | None:
        """The wide and the narrow SVG in base 64, or None if there is nothing to draw."""
        # Importing matplotlib takes half a second, which a table need not pay.
        from codevecs.analysis.figures import NARROW, WIDTH, as_svg

        narrow = as_svg(self.draw, NARROW)
        if narrow is None:
            return None
        wide = self.svg.read_bytes() if self.svg else as_svg(self.draw, WIDTH)
        assert wide is not None
        return base64.b64encode(wide).decode(), base64.b64encode(narrow).decode()


@dataclass(frozen=True)
class Evidence:
    """What a paper's report can show."""

    tables: Mapping[str, Table] = field(default_factory=dict)
    figures: Mapping[str, Drawing] = field(default_factory=dict)
    # The HTML of each study that is nested in this one.
    sections: Sequence[str] = ()


class RowGroup(NamedTuple):
    # The entries that its rows share, such as a task and its metric.
    heading: str
    # The rest of each row, and whether it sums up other rows.
    rows: list[tuple[Sequence[Entry], bool]]


def row_groups(table: Table) -> list[RowGroup]:
    shared = table.group_columns
    groups = groupby(enumerate(table.rows), key=lambda item: " · ".join(filter(None, map(text, item[1][:shared]))))
    return [
        RowGroup(heading, [(row[shared:], position in table.summary_rows) for position, row in rows])
        for heading, rows in groups
    ]


def render_body(
    template: Path, manifest: Manifest, evidence: Evidence, unrelated: Collection[str] = (), **values: Any
) -> str:
    """Fill in a paper's template, which gets `values` beside the evidence and the notes that are not `unrelated`."""
    notes = page_notes(manifest, has_verdicts=bool(values.get("views")), unrelated=unrelated)
    return render(template, notes=notes, **vars(evidence), **values)


def study_warning(manifest: Manifest) -> str:
    """What a reader must know before the answer. If no verdict has run, the answer says so, and none is listed."""
    of_verdicts = gap_note(manifest, of_verdicts=True) if manifest.has_verdicts() else ""
    gaps = [gap_note(manifest), of_verdicts]
    if absent := [column.title for name, column in manifest.columns.items() if name in why_not_run(manifest)]:
        gaps.append(f"Not run: {', '.join(absent)}. The last section says why.")
    return " ".join(filter(None, [*gaps, manifest.notes.get("study", "")]))


def render_page(name: str, body: str, warning: str = "") -> str:
    return render(TEMPLATES / "page.html.j2", study=name, warning=warning, body=body)


def render(template: Path, **values: Any) -> str:
    loader = jinja2.FileSystemLoader([template.parent, TEMPLATES])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    environment.globals |= {"text": text, "is_bold": is_bold, "without_gaps": without_gaps, "row_groups": row_groups}
    return environment.get_template(template.name).render(**values)
