"""Make one of a study's outputs from its results, and write its files."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from codevecs.analysis.formats import FORMATS
from codevecs.analysis.notes import study_notes
from codevecs.analysis.page import Evidence, render_page
from codevecs.analysis.results import Results
from codevecs.papers.outputs import REPORT, SECTION, Kind, Output
from codevecs.papers.paper import Summary


def write_output(output: Output, results: Results, paths: Mapping[str, Path]) -> None:
    """`paths` says where each of `output.files` goes.

    The files of `output.reads_files` are read from the study's folder, unless `results.files` puts them elsewhere.
    """
    files = {name: results.files.get(name, results.folder / name) for name in output.reads_files}
    results = replace(results, files=files)
    for path in paths.values():
        path.parent.mkdir(parents=True, exist_ok=True)
    writers = {Kind.DATA: _write_data, Kind.TABLE: _write_table, Kind.FIGURE: _write_figure, Kind.REPORT: _write_report}
    writers[output.kind](output, results, paths)


def _make(summary: Summary, results: Results) -> Any:
    return summary.load()(results, *summary.arguments)


def _write_data(output: Output, results: Results, paths: Mapping[str, Path]) -> None:
    (file,) = output.files
    _make(output.summary, results).to_csv(paths[file], index=False, float_format="%.6g")


def _write_table(output: Output, results: Results, paths: Mapping[str, Path]) -> None:
    table = _make(output.summary, results).with_notes(study_notes(results.manifest, output.summary.of_verdicts))
    for file in output.files:
        render = FORMATS[PurePosixPath(file).suffix]
        paths[file].write_text(render(table), encoding="utf-8")


def _write_figure(output: Output, results: Results, paths: Mapping[str, Path]) -> None:
    # Importing matplotlib takes half a second, which a table need not pay.
    from codevecs.analysis.figures import save_figure

    by_format = {PurePosixPath(file).suffix.removeprefix("."): paths[file] for file in output.files}
    save_figure(lambda: _make(output.summary, results), by_format)


def _write_report(output: Output, results: Results, paths: Mapping[str, Path]) -> None:
    evidence = Evidence(
        tables={name: _make(summary, results) for name, summary in output.shows.items()},
        figures={PurePosixPath(file).stem: results.files[file] for file in output.figures},
        sections=[results.files[file].read_text(encoding="utf-8") for file in output.sections],
    )
    body = output.summary.load()(results, evidence)
    paths[REPORT].write_text(render_page(results.manifest, body), encoding="utf-8")
    if SECTION in output.files:
        paths[SECTION].write_text(body, encoding="utf-8")
