"""What a study says about one of the paper's findings."""

from collections.abc import Iterable
from typing import NamedTuple

from codevecs.analysis.table import NOT_RUN


class Support(NamedTuple):
    sentences: list[str]
    verdict: str


def verdict_of_sides(sides: Iterable[int]) -> str:
    """A finding has a side for each of its parts: 1 if that is shown, -1 if the opposite is, and otherwise 0."""
    found = set(sides)
    if not found:
        return NOT_RUN
    if -1 in found:
        return "mixed" if 1 in found else "contradicted"
    return "inconclusive" if 0 in found else "holds"


def unless_random_vectors_share_it(lead: Support, excess: Support) -> Support:
    """A lead that random vectors have too is the model's. `excess` tests the lead less that of random vectors."""
    is_shared = lead.verdict == "holds" and excess.verdict != "holds"
    return Support(lead.sentences + excess.sentences, "inconclusive" if is_shared else lead.verdict)
