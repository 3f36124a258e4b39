"""A packed study: all that its tables are made from, in few small files and without any text of its datasets.

A pack is a study's folder in which `packed/<task>@<protocol>.zip` stands for `cells/`. For each row, that archive has
`<row>.json` with the runs' records, and `<row>.arrows` with their predictions as Arrow streams, one after another.
The same results always give the same bytes.
"""

import json
import lzma
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_LZMA, BadZipFile, ZipFile, ZipInfo

import numpy as np
import pandas as pd
import pyarrow as pa

from codevecs.analysis.numbered import numbered
from codevecs.analysis.results import Results
from codevecs.analysis.stored import LEAKAGE, NEIGHBOURS, ScoredRun, UnusableResult, metric_of
from codevecs.errors import InputError
from codevecs.results.files import staged
from codevecs.results.manifest import MANIFEST, Manifest, RowEntry, RunEntry, read_manifest
from codevecs.results.records import read_if_whole, write_record

PACKED = "packed"


def unit_of(row: RowEntry) -> str:
    """A unit is all runs of one task under one protocol."""
    return f"{row.task}@{row.protocol}"


def archive_of(folder: Path, unit: str) -> Path:
    return folder / PACKED / f"{unit}.zip"


def is_packed(folder: Path) -> bool:
    return (folder / PACKED).is_dir() and (folder / MANIFEST).exists()


def pack_study(results: Results, folder: Path) -> None:
    """Write `results` to `folder` as a pack. Cells that `results.runs` lacks become gaps. Other files there stay."""
    manifest = results.manifest
    given = {run.path for run in results.runs}
    gaps = dict.fromkeys([*manifest.gaps, *(run.cell for run in manifest.runs if run.path not in given)])
    runs = [run for run in manifest.runs if run.cell not in gaps]
    for unit, rows in _by_unit_and_row(manifest, runs).items():
        _write_archive(results, rows, archive_of(folder, unit))
    _copy_records(results, folder)
    write_pack_manifest(manifest.model_copy(update={"gaps": list(gaps)}), folder)


def write_pack_manifest(manifest: Manifest, folder: Path) -> None:
    # Each run's entry has its key already, and the pack's evidence has no record to hold one.
    keys = {name: key for name, key in manifest.keys.items() if "/" in name and not name.startswith("cells/")}
    write_record(folder / MANIFEST, manifest.model_copy(update={"keys": keys}).model_dump())


def open_pack(folder: Path, rows: Collection[str] | None = None, columns: Collection[str] | None = None) -> Results:
    """The runs of these rows and of these columns or controls, or of all. The manifest is that of the whole pack.

    Examples are in their first order. See `numbered` for what stands in the place of text and of probabilities.
    """
    manifest = read_manifest(folder)
    runs = [
        run
        for run in manifest.finished_runs()
        if (rows is None or run.row in rows) and (columns is None or run.embedding in columns)
    ]
    scored: dict[str, ScoredRun] = {}
    for unit, runs_by_row in _by_unit_and_row(manifest, runs).items():
        path = archive_of(folder, unit)
        try:
            scored |= _read_archive(path, runs_by_row)
        except (OSError, BadZipFile, lzma.LZMAError, EOFError, KeyError) as error:
            raise UnusableResult(f"{path} is missing or damaged, or is not of its manifest: {error}.") from error
    return Results(folder, manifest, runs, scored=scored)


def _by_unit_and_row(manifest: Manifest, runs: Sequence[RunEntry]) -> dict[str, dict[str, list[RunEntry]]]:
    units: dict[str, dict[str, list[RunEntry]]] = {}
    for run in runs:
        units.setdefault(unit_of(manifest.rows[run.row]), {}).setdefault(run.row, []).append(run)
    return units


def _write_archive(results: Results, runs_by_row: dict[str, list[RunEntry]], path: Path) -> None:
    with staged(path) as partial, ZipFile(partial, "w") as archive:
        for row, runs in runs_by_row.items():
            # The runs of a row repeat their ids, groups and labels, which costs next to nothing once compressed.
            streams = BytesIO()
            entries = {}
            for run in runs:
                scored = results.scored_run(run)
                record = _kept_facts(results.manifest.rows[row], scored.record)
                entries[run.path] = {"start": streams.tell(), "score": scored.score, "record": record}
                _write_stream(_without_text(results.manifest, run, scored), streams)
            # A bare ZipInfo has a fixed date.
            archive.writestr(ZipInfo(f"{row}.json"), json.dumps(entries, separators=(",", ":")), ZIP_LZMA)
            archive.writestr(ZipInfo(f"{row}.arrows"), streams.getvalue(), ZIP_LZMA)


def _kept_facts(row: RowEntry, record: dict[str, Any]) -> dict[str, Any]:
    """The hash of the predictions' file would vouch for nothing. No table reads the curves behind verdicts."""
    left_out = ("files", "history") if row.gives_verdicts else ("files",)
    return {name: value for name, value in record.items() if name not in left_out}


def _without_text(manifest: Manifest, run: RunEntry, scored: ScoredRun) -> pd.DataFrame:
    row = manifest.rows[run.row]
    metric = metric_of(row)
    # Each method name's loss would be most of its unit's size, and the record has their mean.
    predictions = numbered(scored.predictions.drop(columns="loss", errors="ignore"), metric)
    if not np.array_equal(metric.score(predictions), scored.score, equal_nan=True):
        raise InputError(
            f"{run.path} cannot be packed: its metric {row.metric} reads more than which texts are equal and how the "
            "probabilities rank, and a pack keeps no more."
        )
    return predictions


def _write_stream(predictions: pd.DataFrame, streams: BytesIO) -> None:
    table = pa.table({name: _narrowed(pa.array(column)) for name, column in predictions.items()})
    with pa.ipc.new_stream(streams, table.schema) as writer:
        writer.write_table(table)


def _narrowed(column: pa.Array) -> pa.Array:
    """Integers, and lists of them, in the smallest type that holds them."""
    if pa.types.is_list(column.type):
        return pa.ListArray.from_arrays(column.offsets, _narrowed(column.values))
    if not pa.types.is_integer(column.type) or len(column) == 0:
        return column
    values = column.to_numpy()
    return pa.array(pd.to_numeric(values, downcast="unsigned" if values.min() >= 0 else "integer"))


def _widened(column: pa.Array) -> pa.Array:
    """Undo `_narrowed`, or a metric's sums could overflow."""
    if pa.types.is_list(column.type):
        return pa.ListArray.from_arrays(column.offsets, _widened(column.values))
    return column.cast(pa.int64()) if pa.types.is_integer(column.type) else column


def _read_archive(path: Path, runs_by_row: dict[str, list[RunEntry]]) -> Iterator[tuple[str, ScoredRun]]:
    with ZipFile(path) as archive:
        for row, runs in runs_by_row.items():
            entries = json.loads(archive.read(f"{row}.json"))
            streams = pa.py_buffer(archive.read(f"{row}.arrows"))
            for run in runs:
                entry = entries[run.path]
                if run.key is not None and entry["record"].get("key") != run.key:
                    raise UnusableResult(f"{path} holds another {run.path} than its manifest names.")
                table = pa.ipc.open_stream(streams[entry["start"] :]).read_all()
                columns = {
                    name: _widened(table[name].combine_chunks()).to_numpy(zero_copy_only=False)
                    for name in table.column_names
                }
                yield run.path, ScoredRun(entry["record"], pd.DataFrame(columns), entry["score"])


def _copy_records(results: Results, folder: Path) -> None:
    """Copy what the tables read besides the runs: the records of embeddings, datasets and the corpus, and evidence."""
    source = results.folder
    for name, record in results.embeddings.items():
        write_record(folder / "embeddings" / f"{name}.json", record)
    datasets = {row.dataset for row in results.manifest.rows.values()}
    of_datasets = [path for path in source.glob("datasets/*/*.json") if path.parent.name.partition("@")[0] in datasets]
    for path in (*of_datasets, *source.glob("corpus/projects/*.json")):
        if found := read_if_whole(path):
            write_record(folder / path.relative_to(source), _without_lists(found))
    with_evidence = replace(results, files={name: source / name for name in (LEAKAGE, NEIGHBOURS)})
    for name in with_evidence.files:
        if (table := with_evidence.csv(name)) is not None:
            table.to_csv(folder / name, index=False, float_format="%.6g")


def _without_lists(record: dict[str, Any]) -> dict[str, Any]:
    """A reader's lists name files or rows of its input, and no table reads them."""
    return {name: value for name, value in record.items() if not isinstance(value, list)}
