"""Read one stored run or embedding, and refuse it unless it is whole and is the one that the manifest asks for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError
from codevecs.metrics.metric import METRICS, Metric
from codevecs.results.hashes import content_hash
from codevecs.results.manifest import Manifest, RowEntry, RunEntry
from codevecs.results.records import DamagedRecord, read_if_whole, read_record

# The evidence that a study's folder has beside its runs.
LEAKAGE = "leakage.csv"
NEIGHBOURS = "neighbours.csv"
# The name under which a run's record keeps the hash of its predictions.
_PREDICTIONS = "predictions.parquet"
_MEND = "Run its study again to restore it."


class UnusableResult(InputError):
    """A result that is missing or damaged, or was made from other settings, data or code than the manifest's."""


@dataclass(frozen=True)
class ScoredRun:
    record: dict[str, Any]
    predictions: pd.DataFrame
    # This comes from the saved predictions, and not from the record.
    score: float


def metric_of(row: RowEntry) -> Metric:
    return METRICS.create(row.metric, place=f"the metric of {row.name}")


def score_run(folder: Path, manifest: Manifest, run: RunEntry) -> ScoredRun:
    metric = metric_of(manifest.rows[run.row])
    record = _checked_record(folder / f"{run.path}.json", run.key)
    predictions = _checked_predictions(folder / f"{run.path}.parquet", record)
    return ScoredRun(record, predictions, metric.score(predictions))


def read_predictions(path: Path) -> pd.DataFrame:
    """A study has thousands of these small files, on which `pd.read_parquet` takes four times as long."""
    with pq.ParquetFile(path) as file:
        return file.read(use_threads=False).to_pandas(use_threads=False)


def embedding_record(folder: Path, manifest: Manifest, name: str) -> dict[str, Any]:
    return _checked_record(folder / "embeddings" / f"{name}.json", manifest.embeddings[name])


def is_stale(path: Path, manifest: Manifest) -> bool:
    """Whether the manifest has a key for a file of evidence, and its record or its content is another one."""
    if path.stem not in manifest.keys:
        return False
    record = read_if_whole(path.with_suffix(".json")) or {}
    return record.get("key") != manifest.keys[path.stem] or content_hash(path) not in record["files"].values()


def _checked_record(path: Path, key: str | None) -> dict[str, Any]:
    _require_file(path)
    try:
        record = read_record(path)
    except DamagedRecord as error:
        raise UnusableResult(str(error)) from error
    if key is not None and record.get("key") != key:
        raise UnusableResult(f"{path} was made from other settings, data or code than its study asks for. {_MEND}")
    return record


def _checked_predictions(path: Path, record: dict[str, Any]) -> pd.DataFrame:
    _require_file(path)
    # A record from before results had keys has no hash, so only a file that cannot be read shows as damaged.
    if "files" in record and record["files"].get(_PREDICTIONS) != content_hash(path):
        raise UnusableResult(f"{path} is damaged: its content is not the one that its record names. {_MEND}")
    try:
        return read_predictions(path)
    except (pa.ArrowException, OSError) as error:
        raise UnusableResult(f"{path} is damaged: it cannot be read as Parquet. {_MEND}") from error


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise UnusableResult(f"{path} is missing. {_MEND}")
