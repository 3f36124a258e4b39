"""What a metric declares."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, TypeAlias

import numpy as np
import pandas as pd

from codevecs.config.registry import Registry
from codevecs.config.settings import Settings
from codevecs.errors import InputError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Counts: TypeAlias = "np.ndarray | csr_array"


class Metric(Settings):
    """A score in 0..100. It is a function of sums of per-example counts, so a resample costs one weighted sum."""

    title: ClassVar[str]
    # Whether it is for the labels 0 and 1, so that AUC and MCC can stand beside it.
    binary: ClassVar[bool] = False
    # Whether calling everything positive is the best constant answer, as it is for F1.
    rewards_positives: ClassVar[bool] = False
    # Whether its labels and predictions are sequences of words.
    generative: ClassVar[bool] = False
    # Whether it judges how documents are ranked for a query, or how well graded similarities are predicted.
    of_rankings: ClassVar[bool] = False
    of_similarities: ClassVar[bool] = False
    # A difference of fewer points than this is too small to matter.
    margin: ClassVar[float] = 2
    # The columns of the examples that it reads beyond `label`, and that only some readers give.
    needs_columns: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def counts(self, predictions: pd.DataFrame) -> Counts:
        """The counts of each example: (examples, counts)."""

    @abstractmethod
    def from_sums(self, sums: np.ndarray) -> float:
        """The score, from the counts summed over the examples."""

    def score(self, predictions: pd.DataFrame) -> float:
        return float(self.from_sums(self.counts(predictions).sum(axis=0)))


METRICS = Registry("metrics", str(__package__), Metric)  # type: ignore[type-abstract]


def require_fit(name: str, usual: type[Metric], columns: Sequence[str], place: str) -> None:
    """Refuse a metric that cannot score a dataset. The task's `usual` metric says what kind its labels are."""
    if reason := _misfit(METRICS.find(name, place), usual, columns):
        fitting = [other for other, metric in METRICS.built_in().items() if not _misfit(metric, usual, columns)]
        raise InputError(f"{place}: {name} {reason}. Choose from: {', '.join(fitting)}.")


def _kind_of(metric: type[Metric]) -> str:
    if metric.of_rankings:
        return "rankings"
    if metric.of_similarities:
        return "similarities"
    return "sequences of words" if metric.generative else "classes"


def _misfit(metric: type[Metric], usual: type[Metric], columns: Sequence[str]) -> str | None:
    if _kind_of(metric) != _kind_of(usual):
        return f"compares {_kind_of(metric)}, and this task predicts {_kind_of(usual)}"
    if metric.binary and not usual.binary:
        return "is for the labels 0 and 1, and this task's labels are any classes"
    if lacking := [column for column in metric.needs_columns if column not in columns]:
        return f"needs each example's `{lacking[0]}`, which this reader does not give"
    return None
