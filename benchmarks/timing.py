"""What a case is given and what it returns."""

import math
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from codevecs.study import schema
from codevecs.planning.plan import Plan

# A child's peak memory starts from its parent's, so a small process starts it.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[2:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=open(sys.argv[1], "w"))
"""


@dataclass(frozen=True)
class Setup:
    plan: Plan
    work: Path  # an empty folder
    device: str = "cpu"
    size: float = 1  # multiplies the number of steps
    code2vec: Path | None = None
    glove: Path | None = None
    astnn: Path | None = None


@dataclass(frozen=True)
class Result:
    case: str
    baseline: str
    ours_s: float
    baseline_s: float = math.nan
    # A figure on which the two must agree, or the speed means nothing.
    check: str = ""
    ours: float = math.nan
    theirs: float = math.nan
    tolerance: float = 0.02

    @property
    def agrees(self) -> bool:
        return math.isnan(self.theirs) or math.isclose(self.ours, self.theirs, rel_tol=self.tolerance)


def timed(function: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    value = function()
    return time.perf_counter() - began, value


def run(command: Sequence[object], **streams: IO[Any] | int) -> tuple[float, float, float]:
    """A program's seconds of wall clock and of CPU, and its peak memory in MB."""
    with NamedTemporaryFile("r") as figures:
        subprocess.run([sys.executable, "-c", _MEASURE, figures.name, *map(str, command)], check=True, **streams)  # type: ignore[call-overload]
        wall, cpu, memory = map(float, figures.read().split())
    return wall, cpu, memory


def method_settings(method: str, **changes: Any) -> dict[str, Any]:
    return schema.complete(changes, schema.kinds("methods")[method], method)
