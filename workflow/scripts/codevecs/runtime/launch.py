"""Start a job quickly.

Importing PyTorch, scikit-learn and pandas takes longer than most jobs' own work. So a local run keeps a server that has
imported them, and each job is a fork of it. The process that Snakemake started only waits for that fork. Without a
server, as on a cluster, the job runs in that process itself. So does a job that has several threads or a GPU.
"""

import atexit
import gc
import os
import pickle
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import warnings
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

_SERVER_FOLDER = "CODEVECS_JOB_SERVER"
# This file is in the server's folder if the run has a GPU.
_HAS_GPU = "has-gpu"
# To this file in it, each job adds a line for each module that it had to import and that the server could have.
_IMPORTED = "imported"
# The server imports one of these, or of the package's own modules, once two jobs have needed it. So it spends no time
# on what only one job uses. It never imports a user's module, which could do anything as it is imported.
_SLOW_IMPORTS = (
    "pandas",
    "pyarrow.parquet",
    "pyarrow.dataset",
    "pydantic.main",
    "filelock",
    "tqdm",
    "scipy.stats",
    "sklearn.linear_model",
    "sklearn.feature_extraction.text",
    "sklearn.neighbors",
    "sklearn.svm",
    "numba",
    "torch",
    "torch._dynamo",
    "gensim.models",
    "sacrebleu",
    "matplotlib.figure",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
)
# Libraries read these as they are imported, so the server can serve only the jobs that have one thread.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"), "1")
_RUN_FROM_INPUT = f"import sys; from {__name__} import launch; launch(sys.stdin.buffer.read(), sys.argv[1], 1, False)"


class Parcel:
    """Holds a job, and is unpickled as that job's pickle. A process can then pass it on without importing its code."""

    def __init__(self, get_job: Callable[[], object]) -> None:
        """A dry run makes a parcel for each job, and opens none."""
        self.get_job = get_job

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (pickle.dumps(self.get_job()),)


class _Request(NamedTuple):
    job: bytes
    log: str
    environment: dict[str, str]
    module_paths: list[str]


def start_server(cards: int) -> None:
    """Serve the jobs that this process starts from here on. The server ends when this process does."""
    if sys.platform != "linux":  # Elsewhere it is not safe to fork a process that has loaded these libraries.
        return
    folder = tempfile.mkdtemp(prefix="codevecs-")
    Path(folder, _IMPORTED).touch()
    if cards:
        Path(folder, _HAS_GPU).touch()
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(_address(folder))
        except OSError:  # The temporary folder's path is too long for a socket.
            shutil.rmtree(folder)
            return
        listener.listen(1024)
        # With -P, a user's file in the working folder cannot take the place of a library.
        command = [sys.executable, "-P", "-m", __name__, folder, str(listener.fileno())]
        environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
        server = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, pass_fds=[listener.fileno()])
    os.environ[_SERVER_FOLDER] = folder
    atexit.register(server.communicate, b".")


def _address(folder: str) -> str:
    """A job in a conda environment has other libraries than the server. It looks for another name, and finds none."""
    return str(Path(folder, f"{zlib.crc32(sys.prefix.encode()):x}"))


def launch(job: bytes, log: str, threads: int, may_use_gpu: bool) -> None:
    """Run a pickled job, in a fork of the server if that is safe, and exit with a failure if it fails."""
    connection = _connect(may_use_gpu) if threads == 1 else None
    if connection is None:
        _run(job, log, threads)
        return
    status = b""
    with connection, suppress(ConnectionError):
        socket.send_fds(connection, [b"."], [1, 2])
        connection.sendall(pickle.dumps(tuple(_Request(job, log, dict(os.environ), sys.path))))
        status = connection.recv(1)
    if not status:
        message = f"error: the job of {log} was killed, perhaps for lack of memory."
        with suppress(OSError), Path(log).open("a") as file:
            print(message, file=file)
        sys.exit(message)
    if status != b"0":
        sys.exit(1)


def start_job(job: object, log: Path) -> subprocess.Popen[bytes]:
    """Start a job that cannot wait for Snakemake's graph, in a process of its own. It writes only to `log`."""
    log.parent.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-P", "-c", _RUN_FROM_INPUT, str(log)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment)
    assert process.stdin
    with process.stdin:
        pickle.dump(job, process.stdin)
    return process


def _connect(may_use_gpu: bool) -> socket.socket | None:
    folder = os.environ.get(_SERVER_FOLDER)
    # CUDA does not work in a fork if any library has touched it as the server imported that library.
    if folder is None or (may_use_gpu and Path(folder, _HAS_GPU).exists()):
        return None
    connection = socket.socket(socket.AF_UNIX)
    if connection.connect_ex(_address(folder)) != 0:
        connection.close()
        return None
    return connection


def _run(pickled_job: bytes, log: str, threads: int) -> None:
    from codevecs.runtime.job import job
    from codevecs.runtime.usage import measured

    with job(log), measured(log):
        pickle.loads(pickled_job).run(threads)


def _serve(folder: Path, listener: socket.socket) -> None:
    """Fork for each connection, until the process that started the server writes to its input or dies."""
    gc.disable()
    # Python warns of any fork beside a thread. The only one here is that of Arrow's allocator, which handles forks.
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
    # Ctrl-C is for Snakemake and its jobs. The server ends after them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        for name, jobs in Counter((folder / _IMPORTED).read_text().split()).items():
            if jobs > 1:
                import_module(name)
        if os.fork() == 0:
            listener.close()
            _work(folder, connection)
        connection.close()
        _collect_forks(wait=False)
    listener.close()
    shutil.rmtree(folder, ignore_errors=True)
    # A fork's CPU time counts toward the run's only if it is collected. After a kill, the jobs go on by themselves.
    ended_normally = bool(sys.stdin.read(1))
    _collect_forks(wait=ended_normally)
    os._exit(0)


def _collect_forks(wait: bool) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, 0 if wait else os.WNOHANG)[0]:
            pass


def _work(folder: Path, connection: socket.socket) -> NoReturn:
    """In a fork: take the place of the process that connected, run its job, and send back how that ended."""
    status = b"1"
    inherited = set(sys.modules)
    try:
        request = _take_over(connection)
        threading.Thread(target=_end_with, args=[connection], daemon=True).start()
        _run(request.job, request.log, threads=1)
        status = b"0"
        _note_imports(folder, sys.modules.keys() - inherited)
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        with suppress(OSError):
            connection.sendall(status)
        os._exit(0)


def _note_imports(folder: Path, modules: set[str]) -> None:
    lines = [f"{name}\n" for name in sorted(modules) if name in _SLOW_IMPORTS or name.startswith("codevecs.")]
    with suppress(OSError), (folder / _IMPORTED).open("a") as file:  # The server may have ended.
        file.write("".join(lines))


def _take_over(connection: socket.socket) -> _Request:
    """Take on the output streams, the environment and the module paths of the process that connected."""
    _, streams, _, _ = socket.recv_fds(connection, 1, 2)
    for number, stream in enumerate(streams, 1):
        os.dup2(stream, number)
        os.close(stream)
    request = _Request(*pickle.load(connection.makefile("rb")))
    os.environ.clear()
    os.environ.update(request.environment)
    tempfile.tempdir = None  # It is found again from the job's own TMPDIR.
    sys.path[:] = request.module_paths
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The server's objects are all in use, so no search for garbage needs to look at them.
    gc.freeze()
    gc.enable()
    # A user's component that sets no seed must not draw the same numbers in every job.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.seed()
    return request


def _end_with(connection: socket.socket) -> None:
    """Snakemake stops a job by ending the process that it started, which closes the connection."""
    with suppress(OSError):
        connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), socket.socket(fileno=int(sys.argv[2])))
