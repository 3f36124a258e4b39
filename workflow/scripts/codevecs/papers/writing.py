"""Make one of a study's outputs from its results, and write its files."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from codevecs.analysis.formats import FORMATS
from codevecs.analysis.notes import study_notes, subjects_of
from codevecs.analysis.page import Drawing, Evidence, render_page, study_warning
from codevecs.analysis.results import Results
from codevecs.papers.outputs import REPORT, SECTION, Kind, Output, svg_of
from codevecs.papers.paper import Summary
from codevecs.results.manifest import Manifest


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


def _unrelated_to(output: Output, manifest: Manifest) -> set[str]:
    """The datasets, tasks and columns that the study runs, and that this table does not rest on."""
    summary = output.summary
    runs = [run for run in manifest.runs if output.reads_run(manifest, run)]
    if summary.reads_files:
        # A file such as verdicts.csv sums up all the runs of its kind.
        runs += [run for run in manifest.runs if manifest.rows[run.row].gives_verdicts == summary.of_verdicts]
    related = subjects_of(manifest, runs)
    if summary.reads_embeddings:
        related |= manifest.columns.keys()
    return subjects_of(manifest, manifest.runs) - related


def _write_table(output: Output, results: Results, paths: Mapping[str, Path]) -> None:
    notes = study_notes(results.manifest, output.summary.of_verdicts, _unrelated_to(output, results.manifest))
    table = _make(output.summary, results).with_notes(notes)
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
        figures={
            name: Drawing(partial(_make, summary, results), results.files[svg_of(name)])
            for name, summary in output.figures.items()
        },
        sections=[results.files[file].read_text(encoding="utf-8") for file in output.sections],
    )
    body = output.summary.load()(results, evidence)
    page = render_page(results.manifest.name, body, study_warning(results.manifest))
    paths[REPORT].write_text(page, encoding="utf-8")
    if SECTION in output.files:
        paths[SECTION].write_text(body, encoding="utf-8")
