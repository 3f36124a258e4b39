"""Render a report as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from codevecs.analysis.notes import gap_note, study_notes
from codevecs.analysis.table import Table, is_bold, text
from codevecs.results.manifest import Manifest

_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Evidence:
    """What a paper's report can show."""

    tables: Mapping[str, Table]
    # The SVG file of each figure, by the figure's name.
    figures: Mapping[str, Path]
    # The HTML of each study that is nested in this one.
    sections: Sequence[str] = ()


def render_body(template: Path, manifest: Manifest, evidence: Evidence, answer: Sequence[str], prefix: str = "") -> str:
    """Fill in a paper's template. `prefix` starts the id of each table, to keep two papers' ids apart on one page."""
    return _render(
        template,
        answer=answer,
        prefix=prefix,
        notes=study_notes(manifest),
        tables=evidence.tables,
        figures={name: base64.b64encode(path.read_bytes()).decode() for name, path in evidence.figures.items()},
        sections=evidence.sections,
    )


def render_page(manifest: Manifest, body: str) -> str:
    warning = f"{gap_note(manifest)} {manifest.notes.get('study', '')}".strip()
    return _render(_TEMPLATES / "page.html.j2", study=manifest.name, warning=warning, body=body)


def _render(template: Path, **values: Any) -> str:
    loader = jinja2.FileSystemLoader([template.parent, _TEMPLATES])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.get_template(template.name).render(text=text, is_bold=is_bold, **values)
