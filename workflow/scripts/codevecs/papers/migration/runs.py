"""Find the runs of a folder: those that are in `cells/`, and those that scores.csv lists."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from codevecs.analysis.results import RUN_COLUMNS, read_csv
from codevecs.errors import InputError
from codevecs.results.records import read_if_whole

# Runs on other examples than the rest of their row become a variant of this name.
OTHER_EXAMPLES = "other_examples"
_RUN_PATH = re.compile(r"cells/(?P<dataset>[^/@]+)(@(?P<variant>[^/]+))?/(?P<embedding>[^/]+)/seed(?P<seed>[0-9]+)")

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class FoundRun:
    path: str
    dataset: str
    variant: str
    embedding: str
    seed: int
    # Its record, and its line of scores.csv. Each is empty if the run has none that can be read.
    record: dict[str, Any]
    listed: dict[str, Any]

    @property
    def row(self) -> str:
        return _row_name(self.dataset, self.variant)

    @property
    def cell(self) -> str:
        return f"{self.row}/{self.embedding}"

    def input_hash(self, name: str) -> str | None:
        """The hash of one of the files that it read, such as `examples` or `vectors`."""
        return self.record.get("inputs", {}).get(name)


def _row_name(dataset: str, variant: str) -> str:
    return f"{dataset}@{variant}" if variant else dataset


def group_runs(runs: Iterable[FoundRun], key: Callable[[FoundRun], Key]) -> dict[Key, list[FoundRun]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return dict(groups)


def find_runs(folder: Path) -> list[FoundRun]:
    """The runs that scores.csv lists, in its order, and then the others."""
    listed = _listed_runs(folder)
    files = [file for suffix in ("json", "parquet") for file in folder.glob(f"cells/*/*/seed*.{suffix}")]
    on_disk = sorted(file.relative_to(folder).with_suffix("").as_posix() for file in files)
    runs = []
    for path in dict.fromkeys([*listed, *on_disk]):
        if names := _RUN_PATH.fullmatch(path):
            record = read_if_whole(folder / f"{path}.json") or {}
            run = FoundRun(
                path=path,
                dataset=names["dataset"],
                variant=names["variant"] or "",
                embedding=names["embedding"],
                seed=int(names["seed"]),
                record=record,
                listed=listed.get(path, {}),
            )
            runs.append(run)
    return [run for row in group_runs(runs, lambda run: run.row).values() for run in _split_by_examples(row)]


def _listed_runs(folder: Path) -> dict[str, dict[str, Any]]:
    """The lines of scores.csv, by their runs' paths. The folder can be read without it."""
    try:
        lines = read_csv(folder / "scores.csv")[RUN_COLUMNS].dropna()
    except (FileNotFoundError, InputError, KeyError):
        return {}
    return {
        f"cells/{_row_name(line['dataset'], line['variant'])}/{line['embedding']}/seed{int(line['seed'])}": line
        for line in lines.to_dict("records")
    }


def _split_by_examples(row: list[FoundRun]) -> list[FoundRun]:
    """A dataset can change between two configs. Runs on different examples cannot be compared, so they part rows."""
    groups = group_runs((run for run in row if run.record), lambda run: run.input_hash("examples"))
    # The row keeps the examples that most of its listed runs were tested on.
    ranked = sorted(groups.values(), key=lambda runs: (sum(bool(run.listed) for run in runs), len(runs)), reverse=True)
    moved = {}
    for number, runs in enumerate(ranked[1:], start=1):
        for run in runs:
            variant = f"{run.variant}_{OTHER_EXAMPLES}_{number}".lstrip("_")
            moved[run.path] = replace(run, variant=variant)
    return [moved.get(run.path, run) for run in row]
