"""The settings that a folder's records agree on. No setting is given out that a record contradicts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codevecs.config.registry import Registry
from codevecs.config.settings import departures
from codevecs.errors import InputError
from codevecs.papers.migration.runs import FoundRun
from codevecs.results.hashes import content_hash

VARIES = "varies by cell"
UNKNOWN = "settings unknown"


class Agreed(NamedTuple):
    settings: dict[str, Any]
    departures: list[str]


def agreed_settings(registry: Registry[Any], component: str, recorded: Sequence[dict[str, Any]]) -> Agreed:
    """Join the settings of several records of one task or method. One that differs among them is said to vary."""
    distinct = [settings for position, settings in enumerate(recorded) if settings not in recorded[:position]]
    if not distinct:
        return Agreed({}, [])
    settings = {
        name: value if all(other.get(name) == value for other in distinct) else VARIES
        for name, value in distinct[0].items()
    }
    try:
        lists = [departures(registry.create(component, one)) for one in distinct]
    except InputError:
        # This release has no such component, or no longer accepts these settings, so it knows no defaults for them.
        return Agreed(settings, [UNKNOWN])
    joined = [
        departure if all(departure in others for others in lists) else f"{departure.split()[0]} {VARIES}"
        for one in lists
        for departure in one
    ]
    return Agreed(settings, list(dict.fromkeys(joined)))


def replaced_embeddings(folder: Path, records: dict[str, dict[str, Any]], runs: list[FoundRun]) -> set[str]:
    """The embeddings that were made again after something had used them. Their records describe other vectors."""
    replaced = set()
    for name, record in records.items():
        own_runs = [run for run in runs if run.embedding == name and run.record]
        hashes = {run.input_hash("vectors") for run in own_runs}
        for other in records.values():
            if other["settings"].get("start_from") == name:
                hashes.add(other.get("inputs", {}).get("start_from"))
        vectors = folder / "embeddings" / f"{name}.bin"
        if hashes and vectors.is_file():
            hashes.add(content_hash(vectors))
        if len(hashes) > 1 or any(run.record.get("dim") != record["dim"] for run in own_runs):
            replaced.add(name)
    return replaced
