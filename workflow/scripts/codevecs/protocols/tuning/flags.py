"""The ways in which a run can fail to learn. Each is judged on validation data, and the run is kept all the same."""

import numpy as np
import pandas as pd

from codevecs.protocols.controls.trivial import trivial_answer
from codevecs.tasks.task import Trial

DIVERGED = "diverged"
TRIVIAL = "no better than trivial"
UNFINISHED = "still improving"


def trivial_predictions(trial: Trial, examples: np.ndarray) -> pd.DataFrame:
    return trial.predictions(examples, prediction=trivial_answer(trial))


def is_trivial(trial: Trial, score: float, validation_sets: list[np.ndarray]) -> bool:
    """Whether a mean score on these sets of examples is no higher than that of the best constant answer."""
    trivial_scores = [trial.metric.score(trivial_predictions(trial, examples)) for examples in validation_sets]
    return bool(score <= np.mean(trivial_scores))
