"""Estimate the CPU time of unfinished results from the records of the most similar ones that have been computed."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from statistics import fmean

from codevecs.recipes.dataset import EXAMPLES
from codevecs.recipes.run import Run
from codevecs.results.manifest import CONTROL
from codevecs.results.records import read_if_whole
from codevecs.results.store import Record, Result
from codevecs.schedule.gaps import model_downloads
from codevecs.schedule.study import StudySchedule
from codevecs.schedule.targets import Work


@dataclass(frozen=True)
class Estimate:
    """As text, it is a sentence for the user."""

    # Of the results that have a basis. Downloads, tables and Snakemake's own time are not included.
    cpu_seconds: float
    unfinished: int
    # How many of those are like nothing that has been recorded.
    without_basis: int

    def __str__(self) -> str:
        if not self.unfinished:
            return "Nothing is left to train."
        if self.without_basis == self.unfinished:
            return "CPU time left: no estimate, because nothing like it has been run in this folder yet."
        time = duration(self.cpu_seconds)
        if not self.without_basis:
            return f"CPU time left: roughly {time}, going by similar results in this folder."
        return (
            f"CPU time left: roughly {time} for {self.unfinished - self.without_basis:,} of {self.unfinished:,} "
            "results. Nothing like the rest has been run in this folder."
        )


def duration(seconds: float) -> str:
    for unit, size in (("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{float(f'{seconds / size:.2g}'):,g} {unit}"
    return f"{max(2, round(seconds))} seconds"


def estimate(work: Work) -> Estimate:
    unfinished = work.unfinished()
    bases = {study: _Basis(study) for study in {work.results[result] for result in unfinished}}
    seconds = [bases[work.results[result]].seconds_of(result) for result in unfinished]
    return Estimate(sum(one for one in seconds if one is not None), len(seconds), seconds.count(None))


class _Basis:
    """The recorded times that bear on one study, in groups of similar results.

    These are its own results, out of date or not, and any study's runs on the same examples. Names alone would not do:
    the sample's `oj` says nothing about the real one.
    """

    def __init__(self, study: StudySchedule) -> None:
        self._study = study
        self._records: dict[Hashable, list[Record]] = defaultdict(list)
        self._seconds: dict[tuple[Hashable, int], float] = {}
        # The hash of each dataset's examples, by the name of its result.
        self._examples: dict[str, str] = {}
        for result in study.plan.results.values():
            if record := study.last_record(result):
                groups = self._groups(result)
                cell = study.plan.cell_of.get(result)
                # A run on a few labels tells nothing about other rows.
                self._add(groups[:1] if cell and cell.row.labels else groups, record)
                if EXAMPLES in record.get("files", {}):
                    self._examples[result.name] = record["files"][EXAMPLES]
        if self._examples:
            for path in (study.plan.workspace.store / Run.kind).glob("[!.]*/record.json"):
                if record := read_if_whole(path):
                    self._add([_same_run(record.get("inputs", {}).get("examples"), record)], record)

    def _add(self, groups: list[Hashable], record: Record) -> None:
        if "seconds" in record:
            for group in groups:
                self._records[group].append(record)

    def seconds_of(self, result: Result) -> float | None:
        cell = self._study.plan.cell_of.get(result)
        labels = cell.row.labels if cell else 0
        groups = self._groups(result)
        if cell:
            examples = self._examples.get(self._study.plan.dataset(cell.row).name)
            groups.insert(0, _same_run(examples, result.labels))
        group = next((group for group in groups if group in self._records), None)
        if group is None:
            return None
        if (group, labels) not in self._seconds:
            self._seconds[group, labels] = fmean(_scaled(self._records[group], labels))
        return self._seconds[group, labels]

    def _groups(self, result: Result) -> list[Hashable]:
        """The groups that a result belongs to within its study, from the most similar to the least."""
        cell = self._study.plan.cell_of.get(result)
        if cell is None:
            component = result.labels.get("method") or result.labels.get("reader")
            models = frozenset(download.name for download in model_downloads(result))
            return [result.name, (type(result.recipe), component, models)]
        row = cell.row
        model = _model(cell.embedding), row.is_frozen
        return [("row", row.name, model), ("dataset", row.dataset, model), ("task", row.task_name, model)]


def _model(embedding: str) -> str:
    """All embeddings train the task's model. Each control has its own."""
    return embedding if embedding.startswith(CONTROL) else ""


def _same_run(examples: str | None, labels: Record) -> Hashable:
    settings = json.dumps(labels.get("settings"), sort_keys=True)
    return examples, labels.get("task"), labels.get("variant"), _model(labels.get("embedding", "")), settings


def _scaled(records: list[Record], labels: int) -> Iterator[float]:
    """The records' times, for a run on this many training examples. 0 stands for all."""
    for record in records:
        # The records of earlier releases have only the wall time.
        seconds: float = record.get("cpu_seconds") or record["seconds"]
        yield seconds * labels / record["labels"] if 0 < labels < record.get("labels", 0) else seconds
