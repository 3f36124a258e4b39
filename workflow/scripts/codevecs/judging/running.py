"""Make a plan's runs in a pool of processes. They are so short that Snakemake's jobs would take most of the time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial

from threadpoolctl import threadpool_limits

from codevecs.recipes.making import make_with_inputs
from codevecs.results.store import Result
from codevecs.runtime.machine import Machine
from codevecs.runtime.progress import progress

# Makes each list of results, in its order and in one process, and shows progress in the given unit.
Make = Callable[[Sequence[Sequence[Result]], str], None]


@contextmanager
def maker(machine: Machine, processes: int) -> Iterator[Make]:
    """With one process, everything is made in the caller's, so it may use objects that only that one has."""
    if processes == 1:
        yield partial(_make_here, machine)
        return
    with ProcessPoolExecutor(processes, initializer=threadpool_limits, initargs=(1,)) as pool:
        # The workers start now, because a process cannot safely be copied once an encoder has started its threads.
        pool.submit(int).result()
        try:
            yield partial(_make_in_pool, pool, machine)
        finally:
            pool.shutdown(cancel_futures=True)


def _make_all(results: Iterable[Result], machine: Machine) -> None:
    for result in results:
        make_with_inputs(result, machine)


def _make_here(machine: Machine, lists: Sequence[Sequence[Result]], unit: str) -> None:
    with progress(sum(map(len, lists)), unit) as bar:
        for results in lists:
            for result in results:
                make_with_inputs(result, machine)
                bar.update()


def _make_in_pool(pool: ProcessPoolExecutor, machine: Machine, lists: Sequence[Sequence[Result]], unit: str) -> None:
    sizes = {pool.submit(_make_all, results, machine): len(results) for results in lists}
    with progress(sum(sizes.values()), unit) as bar:
        for finished in as_completed(sizes):
            finished.result()
            bar.update(sizes[finished])
