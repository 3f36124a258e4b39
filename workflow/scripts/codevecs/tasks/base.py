"""What a task is given and what it returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from codevecs.study.encoded import Encoded
from codevecs.study.machine import Machine
from codevecs.study.metrics import METRICS

_CARRIED = ["id", "group", "other_group", "clone_type", "label"]


@dataclass(frozen=True)
class Trial:
    data: Encoded
    rows: np.ndarray  # the starting vector of each entry of the vocabulary; empty for a control
    settings: Mapping[str, Any]
    metric: str
    seed: int
    machine: Machine = field(default_factory=Machine)
    files: Mapping[str, Any] = field(default_factory=dict)  # the job's inputs

    def predictions(self, examples: np.ndarray, **columns: Any) -> pd.DataFrame:
        """`columns` are `prediction` and, for two classes, the `probability` of the positive one."""
        return self.data.examples.iloc[examples].filter(_CARRIED).reset_index(drop=True).assign(**columns)

    def score(self, predictions: pd.DataFrame) -> float:
        return METRICS[self.metric](predictions)


@dataclass(frozen=True)
class Outcome:
    predictions: pd.DataFrame  # of every test example
    facts: dict[str, Any] = field(default_factory=dict)
