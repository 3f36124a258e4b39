"""Time two sides so that a busy machine does not decide their ratio."""

import resource
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

Work = TypeVar("Work")


class Seconds(NamedTuple):
    ours: float
    baseline: float


def cpu_seconds() -> float:
    """The CPU time so far of this process, and of the programs that it has run."""
    programs = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + programs.ru_utime + programs.ru_stime


def take_turns(
    ours: Callable[[Work], object],
    baseline: Callable[[Work], object],
    pieces: Iterable[Work],
    clock: Callable[[], float] = cpu_seconds,
) -> Seconds:
    """Give each piece of work to both sides in turn, and add up the time of each. The caller warms them up first.

    Other jobs slow a process even in CPU time, through the caches and the memory bus. Taking turns spreads that over
    both sides.
    """
    sides = (ours, baseline)
    totals = [0.0, 0.0]
    for number, piece in enumerate(pieces):
        # The side that goes second may find the data in a cache, so the order changes with each piece.
        for side in (0, 1) if number % 2 == 0 else (1, 0):
            began = clock()
            sides[side](piece)
            totals[side] += clock() - began
    return Seconds(*totals)
