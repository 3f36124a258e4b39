"""One study's results and summaries, and which of them were there when the run was planned."""

from functools import cache, cached_property
from pathlib import Path

from codevecs.embeddings.own import GUEST_PREFIX
from codevecs.papers.outputs import Output, outputs_of
from codevecs.planning.describe import outline, with_keys
from codevecs.planning.plan import Plan
from codevecs.results.code import code_of
from codevecs.results.hashes import content_hash, digest
from codevecs.results.manifest import Manifest
from codevecs.results.records import read_if_whole
from codevecs.results.store import Record, Result
from codevecs.schedule.jobs import SummaryJob, manifest_hash, runs_read_by


class StudySchedule:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.folder = plan.workspace.study(plan.study.name)
        # Snakemake asks about each of thousands of results several times, and must get the same answer each time.
        self.is_shown = cache(self._is_shown)
        self.is_finished = cache(self._is_finished)
        self.hash_of = cache(content_hash)

        self._has_store = plan.workspace.store.exists()
        self.manifest = outline(plan)
        for name in self.manifest.embeddings:
            plan.embedding(name)
        if plan.study.config.partial:
            self._leave_out_unfinished()
        self.outputs = outputs_of(self.manifest, with_verdicts=True)
        self.outputs_without_verdicts = outputs_of(self.manifest)
        self.evidence = self._plan_evidence()

    @cached_property
    def manifest_with_keys(self) -> Manifest:
        """The one that is stored. A dry run in a new folder needs no key, and a cluster's job only a few."""
        manifest = with_keys(self.manifest, self.plan)
        manifest.keys = {name: result.key for name, result in self.plan.results.items()}
        return manifest

    @cached_property
    def _manifest_hash(self) -> str:
        return manifest_hash(self.manifest_with_keys)

    @staticmethod
    def _is_shown(result: Result) -> bool:
        return result.shown() is not None

    def _is_finished(self, result: Result) -> bool:
        return self.is_shown(result) or (self._has_store and result.stored() is not None)

    def last_record(self, result: Result) -> Record | None:
        """The record of a finished result or else of the one, of another key, that the folder has in its place."""
        if self.is_finished(result) and not self.is_shown(result):
            return result.record()
        return read_if_whole(result.shown_record)

    @cached_property
    def verdicts_have_run(self) -> bool:
        runs = self.results_read_by(self.outputs["verdicts"])
        return bool(runs) and all(map(self.is_finished, runs))

    def _leave_out_unfinished(self) -> None:
        plan, manifest = self.plan, self.manifest
        manifest.gaps = [name for name, cell in plan.cells.items() if not all(map(self.is_finished, plan.runs(cell)))]
        manifest.embeddings = {
            name: key for name, key in manifest.embeddings.items() if self.is_finished(plan.embedding(name))
        }

    def _plan_evidence(self) -> dict[str, Result]:
        """Plan leakage.csv and neighbours.csv, if the study's paper shows them."""
        wanted = {file for output in self.outputs.values() for file in output.reads_files}
        evidence = {}
        if "leakage.csv" in wanted:
            gaps = set(self.manifest.gaps)
            cells = [cell for name, cell in self.plan.cells.items() if name not in gaps and not cell.row.gives_verdicts]
            rows = {cell.row.name: cell.row for cell in cells}
            evidence["leakage.csv"] = self.plan.leakage(list(rows.values()))
        if "neighbours.csv" in wanted:
            # `codevecs compare` leaves the study's own files as they are, so its column is not among these.
            embeddings = [name for name in self.manifest.embeddings if not name.startswith(GUEST_PREFIX)]
            evidence["neighbours.csv"] = self.plan.neighbours(embeddings)
        return evidence

    def results_read_by(self, output: Output) -> list[Result]:
        results = [self.plan.results[run.path] for run in runs_read_by(output, self.manifest)]
        if output.reads_embeddings:
            results += [self.plan.embedding(name) for name in self.manifest.embeddings]
        return results + [self.evidence[file] for file in output.reads_files if file in self.evidence]

    def summaries_read_by(self, output: Output) -> list[Path]:
        """The files that it reads and that other summaries write."""
        return [self.folder / file for file in output.reads_files if file not in self.evidence]

    def summary_job(self, output: Output, results: list[Result]) -> SummaryJob:
        """`results` are those that it reads."""
        code = [code_of(*output.modules).hash, *map(self.hash_of, output.package_files)]
        reads = [result.shown_record for result in results] + self.summaries_read_by(output)
        return SummaryJob(self.folder, output, self._manifest_hash, digest(code), reads)
