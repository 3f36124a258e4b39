"""Compute results without Snakemake."""

from codevecs.recipes.sources import downloads_of
from codevecs.results.store import Result
from codevecs.runtime.machine import Machine


def make_with_inputs(result: Result, machine: Machine) -> None:
    """Compute a result in this process, after all that it is made from. What the store has is not computed again."""
    if result.stored():
        return
    for earlier in result.made_from():
        make_with_inputs(earlier, machine)
    for download in downloads_of(result):
        download.make()
    result.make(machine)
