"""What the workflow's rules ask: what a job waits for, whether it has to run, and what work it is given.

Keys decide all of this, and files' times none of it. A finished result is no job's prerequisite, so the graph of jobs
holds only the work that is left.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from filelock import Timeout

from codevecs.errors import InputError
from codevecs.papers.outputs import SECTION, Kind, Output
from codevecs.planning.loading import load_studies
from codevecs.planning.plan import Plan
from codevecs.planning.selection import selected
from codevecs.planning.study import Study
from codevecs.recipes.sources import Download, downloads_of
from codevecs.results.store import Result
from codevecs.results.workspace import Workspace
from codevecs.runtime.checkpoint import Checkpoint
from codevecs.runtime.machine import Machine
from codevecs.schedule.folders import prepare_folders
from codevecs.schedule.gaps import note_missing, without_downloads
from codevecs.schedule.jobs import DownloadJob, Job, ResultJob, SummaryJob
from codevecs.schedule.study import StudySchedule

# The rules that build a whole study. The second is in the Snakefile at the top of a clone.
DEFAULT_TARGETS = ("all", "study")


@dataclass(frozen=True)
class Step:
    """A job and its place in the graph."""

    # A summary's job holds the hash of every key, so it is made only when it is needed.
    make_job: Callable[[], Job]
    files: list[Path]
    # Whether its files are missing or are not those of the plan.
    is_due: bool
    # A file of each job that has to finish first, if that job runs at all.
    follows: list[Path] = field(default_factory=list)

    @cached_property
    def job(self) -> Job:
        return self.make_job()


class Schedule:
    def __init__(
        self, config: Mapping[str, Any], targets: Callable[[], Collection[str]], workspace: Workspace | None = None
    ) -> None:
        """`targets` gives the names that the run was asked for, which are known only once jobs are being planned."""
        self.targets = targets
        self.workspace = workspace or Workspace()
        # The models, and their vocabularies, that the run goes without.
        self.missing: list[Download] = []
        self._plan(load_studies(selected(config)))
        self.config = self.first.plan.study.config

    def _plan(self, studies: list[Study]) -> None:
        self.studies = {study.name: StudySchedule(Plan(study, self.workspace)) for study in studies}
        self.first, *self._nested = self.studies.values()
        self.downloads = {
            download.name: download
            for study in self.studies.values()
            for result in study.plan.results.values()
            for download in downloads_of(result)
        }
        # The study and the name of the summary that writes each file.
        self.summary_of_file = {
            study.folder / file: (name, output.name)
            for name, study in self.studies.items()
            for output in study.outputs.values()
            for file in output.files
        }
        self.step = cache(self._step)

    def go_without(self, missing: Collection[str]) -> None:
        """Plan again, without the columns that need the downloads of these names."""
        self.missing = [download for name, download in self.downloads.items() if name in missing]
        if missing:
            self._plan([without_downloads(study, missing) for study in self.studies.values()])

    def _step(self, study_name: str, name: str) -> Step:
        """The step that makes a result, such as `embeddings/glove`, or a summary, such as `tables/table3`."""
        study = self.studies[study_name]
        if name in study.outputs:
            return self._summary_step(study, name)
        if name in study.plan.results:
            return self._result_step(study, study.plan.results[name])
        raise InputError(f"The study {study_name} has no {name}. It may be skipped, or be missing from the config.")

    def download_step(self, name: str) -> Step:
        download = self.downloads[name]
        return Step(partial(DownloadJob, download), [self.download_marker(download)], not download.folder.exists())

    def download_marker(self, download: Download) -> Path:
        """The output of a download's job. Snakemake deletes an output first, and another study may need the folder."""
        return self.workspace.downloads / "records" / f"{download.name}.done"

    def _result_step(self, study: StudySchedule, result: Result) -> Step:
        config = self.config
        checkpoint = Checkpoint(seconds=config.checkpoint_seconds)
        machine = Machine(config.device, 1, config.deterministic, config.cuda_graphs, checkpoint, config.precision)
        results = [one for one in _sharing_a_job(study.plan, result) if one is result or not study.is_shown(one)]
        unfinished = [one for one in results if not study.is_finished(one)]
        made_from = dict.fromkeys(earlier for one in unfinished for earlier in one.made_from())
        # Snakemake pays for each edge of the graph, so a run waits for its dataset only through the encoding.
        implied = {other for one in made_from if not study.is_finished(one) for other in one.made_from()}
        follows = self._unfinished(study, [one for one in made_from if one not in implied])
        downloads = [download for one in unfinished for download in downloads_of(one)]
        follows += [self.download_marker(download) for download in downloads if not download.folder.exists()]
        files = [result.shown_record, *result.shown_files.values()]
        return Step(partial(ResultJob, results, machine), files, not study.is_shown(result), follows)

    def _unfinished(self, study: StudySchedule, results: list[Result]) -> list[Path]:
        """The record of each job that computes one of these results. A cell's short runs are known by the first."""
        records = []
        for result in results:
            if not study.is_finished(result):
                first = next(one for one in _sharing_a_job(study.plan, result) if not study.is_finished(one))
                records.append(first.shown_record)
        return list(dict.fromkeys(records))

    def _summary_step(self, study: StudySchedule, name: str) -> Step:
        output = self._outputs_of(study).get(name, study.outputs[name])
        if output.kind is Kind.REPORT and study is self.first:
            output = replace(output, sections=self._sections())
        results = study.results_read_by(output)
        make_job = cache(partial(study.summary_job, output, results))
        earlier = [self.step(*self.summary_of_file[path]) for path in study.summaries_read_by(output)]
        is_current = (
            all(map(study.is_shown, results))
            and not any(step.is_due for step in earlier)
            and make_job().is_made(study.hash_of)
        )
        # Snakemake removes a job's files while it runs, and a result that is itself a target may have a job.
        # The evidence is among the files of `all`, so it has one even if another study has computed it.
        targets = {*map(Path, self.targets()), *(one.shown_record for one in study.evidence.values())}
        asked_for = [one for one in results if not targets.isdisjoint([one.shown_record, *one.shown_files.values()])]
        follows = [*(step.files[0] for step in earlier), *(one.shown_record for one in asked_for)]
        # Snakemake pays for each edge of the graph, so those that an earlier summary implies are left out.
        implied = {path for step in earlier for path in step.follows}
        unfinished = [path for path in self._unfinished(study, results) if path not in implied]
        files = [study.folder / file for file in output.files]
        return Step(make_job, files, not is_current, [*unfinished, *follows])

    def _sections(self) -> tuple[str, ...]:
        """The first report includes a nested study's section from the time that its paper is first a target."""
        return tuple(
            (study.folder / SECTION).relative_to(self.first.folder).as_posix()
            for study in self._nested
            if study.manifest.paper in self.targets() or (study.folder / SECTION).exists()
        )

    def _outputs_of(self, study: StudySchedule) -> dict[str, Output]:
        """The tables and the report take in the verdicts if those are asked for or have run, and never start them."""
        targets = set(self.targets())
        is_default = not targets or not targets.isdisjoint([*DEFAULT_TARGETS, "report", study.manifest.paper])
        if "verdicts" in targets or (self.config.verdicts and is_default) or study.verdicts_have_run:
            return study.outputs
        return study.outputs_without_verdicts

    def files_of(self, study: StudySchedule) -> list[Path]:
        """A file of each of a study's summaries, and of the evidence that they read."""
        return _files_of(study, self._outputs_of(study).values())

    def verdict_files(self) -> list[Path]:
        outputs, without = self.first.outputs, self.first.outputs_without_verdicts
        return _files_of(self.first, [one for name, one in outputs.items() if name not in without])

    def what_was_lost(self) -> list[str]:
        """For the end of a run: a line for each study that has scores, and has left out or not parsed some input."""
        from codevecs.analysis.inputs import corpus_counts, dataset_counts, input_sentences

        lines = []
        for name, study in self.studies.items():
            scored = [run for run in study.manifest.runs if (study.folder / f"{run.path}.json").exists()]
            counts = dataset_counts(study.folder, study.manifest, scored)
            if counts and (sentences := input_sentences(counts + corpus_counts(study.folder, study.manifest))):
                lines.append(f"Study {name}. {' '.join(sentences)}")
        return lines

    def start(self) -> Path | None:
        """Take the study's folder for this process, and prepare it. Returns where any earlier results were moved."""
        self._lock = self.workspace.lock(f"study-{self.config.study}")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run of the study {self.config.study} is going on in this folder.") from None
        current = []
        for study_name, study in self.studies.items():
            for name in study.outputs:
                step = self.step(study_name, name)
                if isinstance(step.job, SummaryJob) and not step.is_due:
                    current += [*step.files, step.job.receipt_path]
        earlier = prepare_folders(list(self.studies.values()), current)
        note_missing(self.first.folder, [download.name for download in self.missing])
        return earlier


def _files_of(study: StudySchedule, outputs: Iterable[Output]) -> list[Path]:
    names = [file for output in outputs for file in (output.files[0], *output.reads_files)]
    return [study.folder / name for name in dict.fromkeys(names)]


def _sharing_a_job(plan: Plan, result: Result) -> list[Result]:
    cell = plan.cell_of.get(result)
    return plan.runs(cell) if cell and cell.is_short else [result]
