"""What a case is given and what it returns."""

import math
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from codevecs.study import schema
from codevecs.study.plan import Plan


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
    began = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), **streams)  # type: ignore[call-overload]
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def method_settings(method: str, **changes: Any) -> dict[str, Any]:
    return schema.complete(changes, schema.kinds("methods")[method], method)
