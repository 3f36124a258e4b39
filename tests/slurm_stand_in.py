"""Stand-ins for SLURM's commands. `sbatch` records what it is asked for, and runs nothing.

Run as a program, this file is `squeue`: it says that every job has failed, unless that was the job's last attempt.
"""

import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

LAST_ATTEMPT = 3
# Snakemake's output goes to this file, which is how `squeue` knows the files that jobs should leave.
OUTPUT = "snakemake.txt"
_COMMANDS = {
    "sbatch": 'echo "$*" > submitted/.$$ && mv submitted/.$$ submitted/$$ && echo $$',
    "squeue": f"exec {shlex.join([sys.executable, '-S', __file__])}",
    "scontrol": "echo 'MinJobAge = 43200 sec'",
    "sinfo": "echo 'unchosen*'",
    "scancel": "",
    # The plugin asks for the user's account even with `--slurm-no-account`.
    "sacct": "echo none",
}


class Submission(NamedTuple):
    id: str
    rules: set[str]
    attempt: int
    mem_mb: int
    minutes: int
    partition: str
    has_gpu: bool


def install(folder):
    """Put the commands into a new folder below the one that Snakemake will run in, and return that."""
    (folder / "submitted").mkdir()
    (folder / "bin").mkdir()
    for name, line in _COMMANDS.items():
        (folder / "bin" / name).write_text(f"#!/bin/sh\n{line}\n")
        (folder / "bin" / name).chmod(0o755)
    return folder / "bin"


def submissions(folder):
    return [_submission(path) for path in folder.glob("submitted/[0-9]*")]


def _submission(path):
    options, _, command = path.read_text().partition("--wrap=")
    given = dict(re.findall(r" (-t|-p|--mem) (\S+)", options))
    return Submission(
        id=path.name,
        rules=set(re.findall(r"(\w+):study=", command)),
        attempt=int(re.search(r"--attempt (\d+)", command)[1]),
        mem_mb=int(given["--mem"]),
        minutes=int(given["-t"]),
        partition=given["-p"],
        has_gpu="--gpus=1" in options,
    )


def _leave_outputs():
    for line in re.findall(r"(?m)^ +output: (.*)\n", Path(OUTPUT).read_text()):
        for path in map(Path, line.split(", ")):
            is_folder = path.suffix == ".subwords" or (path.parent.name == "projects" and path.suffix != ".json")
            if is_folder:
                path.mkdir(parents=True, exist_ok=True)
            elif not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()


if __name__ == "__main__":
    jobs = submissions(Path())
    _leave_outputs()
    for job in jobs:
        print(f"{job.id}|{'COMPLETED' if job.attempt == LAST_ATTEMPT else 'FAILED'}")
