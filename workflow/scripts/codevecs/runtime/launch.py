"""Start a job quickly.

Importing PyTorch, scikit-learn and pandas takes longer than most jobs' own work. So a local run keeps a server that has
imported them, and each job is a fork of it. The process that Snakemake started only waits for that fork. Without a
server, as on a cluster, the job runs in that process itself.
"""

import atexit
import gc
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import threading
import traceback
import zlib
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, NoReturn

_SERVER_FOLDER = "CODEVECS_JOB_SERVER"
# The server imports one of these once a job has needed it, so a short run pays for none that it does not use.
_SLOW_IMPORTS = (
    "pandas",
    "pyarrow.parquet",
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
)
# Libraries read these as they are imported, so the server can serve only the jobs that have one thread.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS"), "1")


class Parcel:
    """Holds a job, and is unpickled as that job's pickle. A process can then pass it on without importing its code."""

    def __init__(self, job: object) -> None:
        self.job = job

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (pickle.dumps(self.job),)


class _Request(NamedTuple):
    job: bytes
    log: str
    environment: dict[str, str]
    module_paths: list[str]


def start_server() -> None:
    """Serve the jobs that this process starts from here on. The server ends when this process does."""
    if sys.platform != "linux":  # Elsewhere it is not safe to fork a process that has loaded these libraries.
        return
    folder = TemporaryDirectory(prefix="codevecs-")
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(_address(folder.name))
        except OSError:  # The temporary folder's path is too long for a socket.
            return
        listener.listen(1024)
        command = [sys.executable, "-m", __name__, folder.name, str(listener.fileno())]
        environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
        server = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, pass_fds=[listener.fileno()])
    os.environ[_SERVER_FOLDER] = folder.name
    atexit.register(folder.cleanup)
    atexit.register(server.communicate)


def _address(folder: str) -> str:
    """A job in a conda environment has other libraries than the server. It looks for another name, and finds none."""
    return str(Path(folder, f"{zlib.crc32(sys.prefix.encode()):x}"))


def launch(job: bytes, log: str, threads: int) -> None:
    """Run a pickled job, in a fork of the server if there is one, and exit with a failure if it fails."""
    connection = _connect() if threads == 1 else None
    if connection is None:
        _run(job, log, threads)
        return
    with connection:
        socket.send_fds(connection, [b"."], [1, 2])
        connection.sendall(pickle.dumps(tuple(_Request(job, log, dict(os.environ), sys.path))))
        status = connection.recv(1)
    if not status:
        sys.exit(f"error: the job of {log} was killed, perhaps for lack of memory.")
    if status != b"0":
        sys.exit(1)


def _connect() -> socket.socket | None:
    if _SERVER_FOLDER not in os.environ:
        return None
    connection = socket.socket(socket.AF_UNIX)
    if connection.connect_ex(_address(os.environ[_SERVER_FOLDER])) != 0:
        connection.close()
        return None
    return connection


def _run(pickled_job: bytes, log: str, threads: int) -> None:
    from codevecs.runtime.job import job
    from codevecs.runtime.usage import measured

    with job(log), measured(log):
        pickle.loads(pickled_job).run(threads)


def _serve(folder: Path, listener: socket.socket) -> None:
    """Fork for each connection, until the process that started the server closes its input or dies."""
    gc.disable()
    # Ctrl-C is for Snakemake and its jobs. The server ends after them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        for name in _SLOW_IMPORTS:
            if name not in sys.modules and (folder / name).exists():
                import_module(name)
        if os.fork() == 0:
            listener.close()
            _work(folder, connection)
        connection.close()
        _collect_finished_forks()
    _collect_finished_forks()
    os._exit(0)


def _collect_finished_forks() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _work(folder: Path, connection: socket.socket) -> NoReturn:
    """In a fork: take the place of the process that connected, run its job, and send back how that ended."""
    status = b"1"
    try:
        request = _take_over(connection)
        threading.Thread(target=_end_with, args=[connection], daemon=True).start()
        _run(request.job, request.log, threads=1)
        status = b"0"
        for name in sys.modules.keys() & _SLOW_IMPORTS:
            (folder / name).touch()
    except Exception:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        with suppress(OSError):
            connection.sendall(status)
        os._exit(0)


def _take_over(connection: socket.socket) -> _Request:
    """Take on the output streams, the environment and the module paths of the process that connected."""
    _, streams, _, _ = socket.recv_fds(connection, 1, 2)
    for number, stream in enumerate(streams, 1):
        os.dup2(stream, number)
        os.close(stream)
    request = _Request(*pickle.load(connection.makefile("rb")))
    os.environ.clear()
    os.environ.update(request.environment)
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
