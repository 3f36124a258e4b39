"""The JSON records that stand beside each embedding, dataset and run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codevecs.errors import InputError
from codevecs.results.files import staged

FORMAT = 1


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    with staged(path) as partial:
        partial.write_text(json.dumps({"format": FORMAT, **record}, indent=1, allow_nan=False) + "\n", encoding="utf-8")


class DamagedRecord(InputError):
    """A record that is cut short, or is not a record at all."""


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        is_newer = record["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedRecord(f"{path} is damaged: {error}. Run its study again to restore it.") from error
    if is_newer:
        raise InputError(f"{path} has format {record['format']}, from a later codevecs. Upgrade to read it.")
    return record


def read_if_whole(path: Path) -> dict[str, Any] | None:
    """The record, or None if it is absent or damaged."""
    try:
        return read_record(path)
    except (FileNotFoundError, DamagedRecord):
        return None
