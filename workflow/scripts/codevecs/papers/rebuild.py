"""`codevecs report`: make a study's tables, figures and report again from its stored folder alone."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from codevecs.analysis.intervals import INTERVALS
from codevecs.analysis.packed import is_packed, open_pack
from codevecs.analysis.results import Results
from codevecs.analysis.stored import ScoredRun, UnusableResult, embedding_record, metric_of, score_run
from codevecs.errors import InputError
from codevecs.papers.migration.manifest import reconstruct_manifest
from codevecs.papers.migration.resamples import stored_resamples
from codevecs.papers.outputs import REPORT, SECTION, Output, outputs_of
from codevecs.papers.writing import write_output
from codevecs.results.manifest import MANIFEST, Manifest, read_manifest

# The folder of the study that can be nested in another.
_NESTED = "naming"
# Only a run of the workflow writes these, so a folder with one of them is not just an earlier report.
_MARKS_OF_A_STUDY = (MANIFEST, "cells", "leakage.csv")


def rebuild_report(folder: Path, out: Path) -> Path:
    """Write all outputs of the study in `folder` to `out`, and return the report's path. `folder` is only read."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give a study's results, such as results/sample.")
    _check_destination(folder, out)
    study = open_study(folder)
    nested = open_study(folder / _NESTED, study.manifest.resamples)
    has_nested = not nested.records_of_all_protocols.empty
    has_own = not study.records_of_all_protocols.empty or bool(study.manifest.embeddings)
    if not has_own and not has_nested:
        raise InputError(f"{folder} holds no results that can be read. Give a study's folder, such as results/sample.")

    sections = {}
    if has_nested:
        _write_outputs(nested, out / _NESTED, sections={})
        sections[f"{_NESTED}/{SECTION}"] = out / _NESTED / SECTION
    if not has_own:
        return out / _NESTED / REPORT
    _write_outputs(study, out, sections)
    return out / REPORT


def _check_destination(folder: Path, out: Path) -> None:
    for study_out in (out, out / _NESTED):
        for place in (study_out, *(study_out / name for name in ("tables", "figures", "comparisons"))):
            if place.resolve().is_relative_to(folder.resolve()):
                raise InputError(f"--out {out} would write into {folder}, which is only read. Choose another folder.")
            if place.exists() and not place.is_dir():
                raise InputError(f"--out {out} needs {place} to be a folder, and it is a file. Choose another folder.")
        if any((study_out / mark).exists() for mark in _MARKS_OF_A_STUDY):
            raise InputError(f"--out {out} holds a stored study, whose tables would be lost. Choose another folder.")


def open_study(folder: Path, resamples: int | None = None) -> Results:
    """All the results of a folder that can be used. The others are the gaps of its manifest.

    `resamples` serves a folder that has neither a manifest nor intervals of its own to tell that number.
    """
    if is_packed(folder):
        return _scored_again(open_pack(folder))
    if (folder / MANIFEST).exists():
        manifest = read_manifest(folder)
        # The manifest's gaps are of the time when it was written, so they are looked for again.
        return _usable_results(folder, manifest.model_copy(update={"gaps": []}))
    results = _usable_results(folder, reconstruct_manifest(folder))
    if resamples is None or (folder / INTERVALS).exists():
        resamples = stored_resamples(results)
    return replace(results, manifest=results.manifest.model_copy(update={"resamples": resamples}))


def _scored_again(results: Results) -> Results:
    """A pack keeps each score so as to open quickly. A report computes it, as it does the intervals around it."""
    for run in results.runs:
        kept = results.scored[run.path]
        score = metric_of(results.manifest.rows[run.row]).score(kept.predictions)
        results.scored[run.path] = replace(kept, score=score)
    return results


def _usable_results(folder: Path, manifest: Manifest) -> Results:
    gaps = list(manifest.gaps)
    scored: dict[str, ScoredRun] = {}
    for run in manifest.runs:
        try:
            scored[run.path] = score_run(folder, manifest, run)
        except UnusableResult:
            # The whole cell is left out, so that no mean is over fewer seeds than the notes say.
            gaps.append(run.cell)
    embeddings = {}
    for name, key in manifest.embeddings.items():
        try:
            embedding_record(folder, manifest, name)
            embeddings[name] = key
        except UnusableResult:
            gaps.append(f"embeddings/{name}")
    manifest = manifest.model_copy(update={"gaps": list(dict.fromkeys(gaps)), "embeddings": embeddings})
    return Results(folder, manifest, manifest.runs, scored=scored)


def _outputs(results: Results, sections: list[str]) -> list[Output]:
    """A comparison needs only a column's runs, so it is made even if the record of the embedding is lost."""
    manifest = results.manifest
    ran = set(results.records_of_all_protocols["embedding"])
    embeddings = dict.fromkeys(name for name in manifest.columns if name in ran) | manifest.embeddings
    stored = {name: key for name, key in embeddings.items() if manifest.columns[name].method != "random"}
    outputs = outputs_of(manifest.model_copy(update={"embeddings": stored}), sections, manifest.has_verdicts())
    return list(outputs.values())


def _write_outputs(results: Results, out: Path, sections: Mapping[str, Path]) -> None:
    # An output that reads another, such as intervals.csv, reads the one just written and not the stored one.
    written = dict(sections)
    for output in _outputs(results, list(sections)):
        runs = [run for run in results.runs if output.reads_run(results.manifest, run)]
        paths = {file: out / file for file in output.files}
        write_output(output, replace(results, runs=runs, files=written), paths)
        written |= paths
