"""A local run's jobs are forks of a server. They must behave as jobs in processes of their own do."""

import json
import os
import pickle
import resource
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import psutil
import pytest

import forked_jobs
from codevecs.io.home import HOME
from codevecs.runtime.launch import Parcel
from studies import environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the server.")
LOG = "results/study/logs/job.log"
LAUNCH = "import sys; from codevecs.runtime.launch import launch; launch(bytes.fromhex(sys.argv[1]), {!r}, {}, {})"


class Run:
    """Starts the server and the jobs' processes, as Snakemake does."""

    def __init__(self, folder, cards=0):
        self.folder = folder
        self.log = folder / LOG
        self.log.parent.mkdir(parents=True)
        self.env = environment(f"{HOME / 'workflow/scripts'}{os.pathsep}{HOME / 'tests'}") | {"OMP_NUM_THREADS": "1"}
        command = [sys.executable, forked_jobs.__file__, str(cards)]
        self.snakemake = subprocess.Popen(command, cwd=folder, env=self.env, stdin=PIPE, stdout=PIPE, text=True)
        self.server_folder = self.snakemake.stdout.readline().strip()
        (self.server,) = psutil.Process(self.snakemake.pid).children()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.snakemake.communicate()

    def start(self, work, threads=1, may_use_gpu=False, cold=False, **variables):
        job = pickle.loads(pickle.dumps(Parcel(lambda: forked_jobs.Job(work))))
        env = self.env | variables | ({} if cold else {"CODEVECS_JOB_SERVER": self.server_folder})
        command = [sys.executable, "-c", LAUNCH.format(LOG, threads, may_use_gpu), job.hex()]
        return subprocess.Popen(command, cwd=self.folder, env=env, stderr=PIPE, text=True)

    def finish(self, work, **options):
        """The job's exit status, what it wrote to the terminal, and whether it ran in a fork."""
        process = self.start(work, **options)
        _, terminal = process.communicate()
        return process.returncode, terminal, self.worker_id() != process.pid

    def worker_id(self):
        wait_until((self.folder / "pid").exists)
        return int((self.folder / "pid").read_text())


def wait_until(condition):
    """The limit only keeps a failing test from hanging."""
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("It never happened.")


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def run(tmp_path):
    with Run(tmp_path) as started:
        yield started


def test_a_fork_gives_what_a_cold_job_gives_whatever_ran_before_it(run, tmp_path):
    own = {"CUDA_VISIBLE_DEVICES": "3", "TMPDIR": str(tmp_path)}
    assert run.finish(forked_jobs.compute, cold=True, **own) == (0, "", False)
    cold = json.loads(run.log.read_text())
    assert (cold["cards"], cold["temporary"]) == ("3", str(tmp_path))
    # The last of these finds its libraries imported by the server.
    for _ in range(3):
        assert run.finish(forked_jobs.compute, **own) == (0, "", True)
        assert json.loads(run.log.read_text()) == cold

    # The server has imported NumPy by now, so its forks start from one state of the global generator.
    draws = set()
    for _ in range(2):
        run.finish(forked_jobs.draw)
        draws.add(float(run.log.read_text()))
    assert len(draws) == 2


def test_the_server_imports_what_two_jobs_have_needed_but_never_a_users_module(run):
    inherited = []
    for _ in range(3):
        assert run.finish(forked_jobs.import_modules) == (0, "", True)
        inherited.append(run.log.read_text().split())
    assert inherited == [[], [], ["codevecs.symbols", "filelock"]]


@pytest.mark.parametrize(
    ("cards", "options", "is_forked"),
    [(1, {"may_use_gpu": True}, False), (1, {}, True), (0, {"may_use_gpu": True}, True), (0, {"threads": 2}, False)],
)
def test_a_job_with_a_gpu_or_with_threads_is_not_forked(tmp_path, cards, options, is_forked):
    with Run(tmp_path, cards) as run:
        assert run.finish(print, **options) == (0, "", is_forked)


@pytest.mark.parametrize("cold", [False, True])
@pytest.mark.parametrize(
    ("work", "last_line", "is_shown"),
    [
        (forked_jobs.refuse, "error: bugs.csv has no column `label`.", True),
        (forked_jobs.crash, "ValueError: a fault in the code", False),
        (forked_jobs.leave, "a library gave up", False),
    ],
)
def test_a_failing_jobs_message_reaches_its_log(run, work, last_line, is_shown, cold):
    assert run.finish(work, cold=cold) == (1, f"{last_line}\n" if is_shown else "", not cold)
    assert run.log.read_text().splitlines()[-1] == last_line


def test_a_killed_fork_fails_its_job_with_one_line_and_the_server_goes_on(run):
    line = f"error: the job of {LOG} was killed, perhaps for lack of memory.\n"
    assert run.finish(forked_jobs.die) == (1, line, True)
    assert run.log.read_text() == line
    assert run.finish(print) == (0, "", True)


def test_a_fork_ends_with_the_process_that_waits_for_it(run):
    process = run.start(forked_jobs.wait)
    fork = run.worker_id()
    assert fork != process.pid
    process.kill()
    process.communicate()
    wait_until(lambda: has_ended(fork))


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_server_ends_with_snakemake_and_leaves_nothing(tmp_path, is_killed):
    with Run(tmp_path) as run:
        assert run.finish(print) == (0, "", True)
        if is_killed:
            run.snakemake.kill()
    wait_until(lambda: has_ended(run.server.pid))
    assert not Path(run.server_folder).exists()
    # A job that was about to start then runs by itself.
    assert run.finish(print) == (0, "", False)


def test_a_forks_cpu_time_counts_toward_the_run_and_is_in_its_benchmark(tmp_path):
    """The job works until it has had a second of CPU, so this does not depend on the machine's speed."""
    with Run(tmp_path) as run:
        assert run.finish(forked_jobs.spin) == (0, "", True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert sum(after[:2]) - sum(before[:2]) >= 0.99
    names, figures = (line.split() for line in (tmp_path / "results/study/benchmarks/job.tsv").read_text().splitlines())
    assert float(figures[names.index("cpu_time")]) >= 0.99
