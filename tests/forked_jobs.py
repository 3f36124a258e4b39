"""Jobs for tests/test_launch.py. Run as a program, this file takes Snakemake's place and starts the job server."""

import json
import os
import signal
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from codevecs.errors import InputError
from codevecs.runtime.launch import start_server


class Job:
    def __init__(self, work):
        self.work = work

    def run(self, threads):
        Path("pid.partial").write_text(str(os.getpid()))
        Path("pid.partial").rename("pid")
        self.work()


def compute():
    import numpy as np
    import pandas as pd

    from codevecs.runtime.versions import versions

    rows = np.random.default_rng(1).normal(size=(50, 50))
    found = {
        "numbers": pd.DataFrame(rows @ rows.T).sum().tolist(),
        "cards": os.environ["CUDA_VISIBLE_DEVICES"],
        "temporary": tempfile.gettempdir(),
        "versions": versions(),
    }
    print(json.dumps(found))


def draw():
    import numpy as np

    print(np.random.random())


def import_modules():
    """Prints which of the package's module, a library and a user's module were there already."""
    names = ["codevecs.symbols", "filelock", "slurm_stand_in"]
    print(*(name for name in names if name in sys.modules))
    for name in names:
        import_module(name)


def refuse():
    raise InputError("bugs.csv has no column `label`.")


def crash():
    raise ValueError("a fault in the code")


def leave():
    sys.exit("a library gave up")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def wait():
    time.sleep(600)


def spin():
    while time.process_time() < 1:
        pass


if __name__ == "__main__":
    start_server(cards=int(sys.argv[1]))
    print(os.environ["CODEVECS_JOB_SERVER"], flush=True)
    sys.stdin.read()
