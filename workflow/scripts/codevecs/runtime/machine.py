"""The hardware that a job may use."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from codevecs.runtime.checkpoint import Checkpoint

Precision = Literal["auto", "bfloat16", "float32"]


@dataclass(frozen=True)
class Machine:
    device: str = "auto"
    threads: int = 1
    deterministic: bool = False
    cuda_graphs: bool = True
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
    precision: Precision = "auto"
    # For `auto`, this is given the device's fastest number format, and returns the one that all jobs have agreed on.
    agree_on_precision: Callable[[str], str] | None = None


def usable_cores() -> int:
    """On a cluster's node, a process may be bound to fewer cores than there are."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
