"""origins.json: where each unit of the reference came from, and what it cost."""

import csv
import subprocess
from pathlib import Path
from typing import Any

from codevecs.analysis.results import Results
from codevecs.io.home import HOME
from codevecs.reference.units import embedding_hashes
from codevecs.results.manifest import RunEntry
from codevecs.results.records import read_if_whole

ORIGINS = "origins.json"
# The files in benchmarks/ round their seconds to this.
_ROUNDING = 0.01


def stored_origins(folder: Path) -> dict[str, dict[str, Any]]:
    return (read_if_whole(folder / ORIGINS) or {}).get("units", {})


def origin_of(runs: list[RunEntry], source: Results) -> dict[str, Any]:
    records = [source.scored[run.path].record for run in runs]
    of_cells = [_cpu_seconds(source.folder, cell) for cell in dict.fromkeys(run.cell for run in runs)]
    return {
        "commit": _commit(),
        "runs": len(runs),
        # Only a network's record names a device and a number format. All else runs on a CPU.
        "devices": sorted({record["device"] for record in records if "device" in record}) or ["cpu"],
        "precisions": sorted({record["precision"] for record in records if "precision" in record}),
        "cpu_seconds": None if None in of_cells else round(sum(filter(None, of_cells))),
        "embeddings": {name: hashes.pop() for name, hashes in embedding_hashes(runs, source).items()},
    }


def _commit() -> str | None:
    """The commit that is checked out. The unit has its keys, so it is the code that makes this unit."""
    git = ["git", "-C", str(HOME)]
    head = subprocess.run([*git, "rev-parse", "--verify", "HEAD"], capture_output=True, text=True)
    if head.returncode:
        return None
    changes = subprocess.check_output([*git, "status", "--porcelain", "--", "workflow", "config"])
    return head.stdout.strip() + ("-dirty" if changes else "")


def _cpu_seconds(folder: Path, cell: str) -> float | None:
    """The CPU time of a cell's jobs, with its search for a learning rate.

    It is None if those jobs took less time than the runs did, as when another study has made some of the runs.
    """
    jobs: list[dict[str, str]] = []
    for path in (folder / "benchmarks" / "cells" / cell).glob("*.tsv"):
        jobs += csv.DictReader(path.read_text().splitlines(), delimiter="\t")
    records = [read_if_whole(path) or {} for path in (folder / "cells" / cell).glob("*.json")]
    seconds_of_runs = sum(record.get("seconds", 0) for record in records)
    if not jobs or sum(float(job["s"]) + _ROUNDING for job in jobs) < seconds_of_runs:
        return None
    return sum(float(job["cpu_time"]) for job in jobs)


def described(origin: dict[str, Any]) -> str:
    """Such as `70 runs, cuda, bfloat16, 12.5 CPU-minutes, commit 1a2b3c4`."""
    parts = [f"{origin['runs']} runs", *origin["devices"], *origin["precisions"]]
    seconds = origin["cpu_seconds"]
    parts.append("CPU time unknown" if seconds is None else f"{seconds / 60:.1f} CPU-minutes")
    if origin["commit"]:
        parts.append(f"commit {origin['commit'][:7]}{origin['commit'][40:]}")
    return ", ".join(parts)
