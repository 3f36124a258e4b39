# What a run shows: one bar in the place of Snakemake's lines on each job, and at its end the answer or the failures.
# Snakemake's own log, in .snakemake/log/, still has every line.
import logging
from contextlib import suppress

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.settings.enums import Quietness
from snakemake_interface_logger_plugins.common import LogEvent

from codevecs.runtime.job_bar import JobBar
from codevecs.runtime.logs import cause_in, job_name
from codevecs.schedule.failures import Failure, Failures, failure_lines
from codevecs.schedule.models import failure_of
from codevecs.schedule.status import Status
from codevecs.schedule.targets import answers_of

# How Snakemake starts the lines that say nothing that the bar and the last lines do not.
ROUTINE = (
    "Assuming unrestricted shared filesystem",
    "Building DAG",
    "Using shell",
    "Group jobs: inactive",
    "Conda environments: ignored",
    "Select jobs",
    "Touching output file",
    "Removing output files of failed job",
    "Shutting down",
    "Elapsed time",
    "Exiting because a job execution failed",
    "WorkflowError:\nAt least one job did not complete",
)
INTERRUPTED = "Terminating processes on user request"
NO_MESSAGE = "It ended without an error message, and may have been killed."


class Display(logging.Handler):
    """Follows the events that Snakemake publishes for logger plugins.

    A plugin proper would have to be installed and named on the command line, so this joins Snakemake's logger instead.
    """

    def __init__(self):
        super().__init__()
        self.has_succeeded = False
        self._is_planned = False
        self._is_interrupted = False
        self._total = 0
        self._bar = None
        self._repeated = []
        self._failures = {}
        self._kept_failures = Failures(SCHEDULE.workspace)
        self._jobs = {}
        self._group_failure = None

    @property
    def _is_brief(self):
        """`-p` and `--verbose` ask for Snakemake's own lines. So does a dry run that is not `--quiet`."""
        settings = workflow.output_settings
        if workflow.touch or settings.printshellcmds or settings.verbose:
            return False
        return not settings.dryrun or Quietness.RULES in (settings.quiet or ())

    def _is_quiet_about(self, kind):
        return not {Quietness.ALL, kind}.isdisjoint(workflow.output_settings.quiet or ())

    def lets_through(self, record):
        """The filter on Snakemake's own output to the terminal. A line that is not known to be routine passes."""
        if self._is_brief and self._is_routine(record):
            return False
        if self._bar:
            self._bar.clear()
        return True

    def _is_routine(self, record):
        event, text = getattr(record, "event", None), str(record.msg)
        if event in (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR):
            return not workflow.output_settings.show_failed_logs
        if event in (None, LogEvent.ERROR):
            # The process that Snakemake started only waits for the job, so its exit status explains nothing.
            is_exit_status = text.startswith("RuleException:\nCalledProcessError") and "run_job.py" in text
            return is_exit_status or text.startswith(ROUTINE)
        return event != LogEvent.DEBUG_DAG

    def start_bar(self):
        if self._is_brief and not self._is_quiet_about(Quietness.PROGRESS):
            self._bar = JobBar(self._total)

    def end_bar(self):
        if self._bar:
            self._bar.close()
            self._bar = None

    def say_twice(self, line):
        """Say it now, and again when the run ends."""
        self._repeated.append(line)
        print(line, file=sys.stderr)

    def emit(self, record):
        event = getattr(record, "event", None)
        if record.msg == NOTHING_TO_BE_DONE_MSG:
            self._is_planned = self.has_succeeded = True
        elif event == LogEvent.RUN_INFO and hasattr(record, "stats"):
            self._is_planned = True
            self._total = record.stats["total"]
        elif str(record.msg).startswith(INTERRUPTED):
            # The jobs that end from here on have not failed.
            self._is_interrupted = True
        elif workflow.dryrun or workflow.touch or self._is_interrupted:
            return
        elif event == LogEvent.JOB_INFO and record.log:
            self._job_started(record)
        elif event == LogEvent.JOB_FINISHED and self._bar:
            self._bar.finished(record.job_id)
        elif event == LogEvent.GROUP_ERROR:
            self._group_failure = [*record.aux_logs, None][0]
        elif event == LogEvent.JOB_ERROR and record.log:
            self._job_failed(record)

    def _job(self, jobid):
        """The work that a job of Snakemake's was given. None for a rule of a workflow that includes this one."""
        if jobid not in self._jobs:
            self._jobs = {job.jobid: job for job in workflow.dag.jobs}
        parcel = self._jobs[jobid].params.get("job")
        return parcel.get_job() if isinstance(parcel, Parcel) else None

    def _job_started(self, record):
        self._failures.pop(record.jobid, None)
        if job := self._job(record.jobid):
            self._kept_failures.forget(job)
        if self._bar:
            self._bar.started(record.jobid, record.log[0])

    def _job_failed(self, record):
        if self._bar:
            self._bar.failed(record.jobid)
        job, log = self._job(record.jobid), record.log[0]
        cause = cause_in(log)
        if cause is None:
            # When a group fails, Snakemake blames all its members, also those that have finished.
            if record.indent and all(map(os.path.exists, record.output)):
                return
            # A scheduler may have said why it ended the job, in its message or in a log of its own.
            cause = str(record.rule_msg or NO_MESSAGE).strip().partition("\n")[0]
            log = (record.indent and self._group_failure) or record.log[-1]
        failure = self._failures[record.jobid] = Failure(job_name(record.log[0]), cause, log)
        if job:
            with suppress(OSError):  # The job may have failed because the disk is full.
                self._kept_failures.note(job, failure)

    def close(self):
        """Snakemake closes its handlers last of all, so these lines end the output."""
        self.end_bar()
        if self._is_planned and not workflow.touch:
            self._is_planned = False
            if not workflow.dryrun:
                for line in self._last_lines():
                    print(line, file=sys.stderr)
            elif self._is_brief and not self._is_quiet_about(Quietness.ALL):
                print(Status(SCHEDULE))
        super().close()

    def _last_lines(self):
        if self.has_succeeded and self._total:
            yield from SCHEDULE.what_was_lost()
        yield from self._repeated
        if SCHEDULE.missing:
            yield "Left out, until a run that needs them can download them:"
            yield from failure_lines(list(map(failure_of, SCHEDULE.missing)))
        if self._failures:
            yield "Failed:"
            for failure in self._failures.values():
                yield f"  {failure}"
        if self._failures or self._is_interrupted:
            yield "All that has finished is kept. The same command goes on from there."
        elif self.has_succeeded and not self._is_quiet_about(Quietness.ALL):
            if answers := answers_of(SCHEDULE):
                yield f"Done: {', '.join(map(str, answers))}"


DISPLAY = Display()
if workflow.is_main_process:
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(DISPLAY.lets_through)
    logger.addHandler(DISPLAY)
