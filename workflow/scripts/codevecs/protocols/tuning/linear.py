"""Choose a linear model's features and regularisation on validation data, and then predict the test set."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import ThreadpoolController

from codevecs.errors import InputError
from codevecs.protocols.tuning.examples import folds_of
from codevecs.protocols.tuning.flags import TRIVIAL, is_trivial
from codevecs.protocols.tuning.whitening import whitened
from codevecs.tasks.learners.linear import Features
from codevecs.tasks.task import Outcome, Trial

# The values of scikit-learn's C, for features whose rows have a mean square norm of 1. A tie goes to the first.
INVERSE_PENALTIES = (0.01, 0.1, 1.0, 10.0, 100.0)
_FOLDS = 3
_WHITENING_FLOOR = 0.01


class Model(NamedTuple):
    # From the training features and labels, a value of C and other features, to the columns of their predictions.
    predict: Callable[[Features, np.ndarray, float, Features], dict[str, np.ndarray]]
    inverse_penalties: Sequence[float] = INVERSE_PENALTIES


class _Split(NamedTuple):
    training: np.ndarray
    held_out: np.ndarray
    # The rows of the held-out examples' predictions, before any is made.
    examples: pd.DataFrame


def _split(trial: Trial, training: np.ndarray, held_out: np.ndarray) -> _Split:
    return _Split(training, held_out, trial.predictions(held_out))


def standardised_and_whitened(features: np.ndarray, training: np.ndarray) -> dict[str, Features]:
    """The two forms in which dense features are offered to the model. Both are fitted on the training examples."""
    centred = features - features[training].mean(axis=0)
    deviations = centred[training].std(axis=0)
    standardised = centred / np.where(deviations > 0, deviations, 1)
    (decorrelated,) = whitened(standardised, training, [_WHITENING_FLOOR])
    forms = {"standardised": standardised, "whitened": decorrelated}
    return {name: form / (np.sqrt(np.square(form[training]).sum(axis=1).mean()) or 1) for name, form in forms.items()}


def tune_linear_model(trial: Trial, forms: Mapping[str, Features], model: Model) -> Outcome:
    """`forms` has the examples' features in each form that may be chosen."""
    splits = _splits(trial)
    labels = trial.data.examples["label"].to_numpy()

    def predict(features: Features, inverse_penalty: float, split: _Split) -> pd.DataFrame:
        training, held_out = split.training, split.held_out
        columns = model.predict(features[training], labels[training], inverse_penalty, features[held_out])
        return split.examples.assign(**columns)

    def validation_score(form: str, inverse_penalty: float) -> float:
        return float(np.mean([trial.metric.score(predict(forms[form], inverse_penalty, split)) for split in splits]))

    # For models this small, checking the arguments or waking more threads takes as long as the fit does.
    unchecked = sklearn.config_context(skip_parameter_validation=True, assume_finite=True)
    with unchecked, _thread_pools().limit(limits=trial.machine.threads), warnings.catch_warnings():
        # A weak penalty may not converge, and then loses on validation data. Few labels may be nearly all distinct.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        scores = {(form, value): validation_score(form, value) for form in forms for value in model.inverse_penalties}
        form, inverse_penalty = best = max(scores, key=scores.__getitem__)
        tested = predict(
            forms[form], inverse_penalty, _split(trial, trial.data.split("train"), trial.data.split("test"))
        )
    flags = [TRIVIAL] if is_trivial(trial, scores[best], [split.held_out for split in splits]) else []
    return Outcome(tested, {"features": form, "C": inverse_penalty, "validation": scores[best], "flags": flags})


@cache
def _thread_pools() -> ThreadpoolController:
    """Looking for the libraries that have threads takes longer than a small run does."""
    return ThreadpoolController()


def classical_model(trial: Trial, balanced: bool) -> Model:
    """The model that the control `tfidf` has for such labels. `balanced` weights two classes equally."""

    def logistic(features: Features, labels: np.ndarray, value: float, others: Features) -> dict[str, np.ndarray]:
        model = LogisticRegression(C=value, class_weight="balanced" if balanced else None, max_iter=1000)
        probability = model.fit(features, labels).predict_proba(others)[:, 1]
        return {"prediction": (probability > 0.5).astype(int), "probability": probability}

    def nearest(features: Features, labels: np.ndarray, value: float, others: Features) -> dict[str, np.ndarray]:
        model = KNeighborsClassifier(n_neighbors=1, metric="cosine")
        return {"prediction": model.fit(features, labels).predict(others)}

    def svm(features: Features, labels: np.ndarray, value: float, others: Features) -> dict[str, np.ndarray]:
        return {"prediction": LinearSVC(C=value, random_state=trial.seed).fit(features, labels).predict(others)}

    if set(trial.data.examples["label"]) == {0, 1}:
        return Model(logistic)
    if trial.metric.generative:
        return Model(nearest, inverse_penalties=(1.0,))
    return Model(svm)


def _splits(trial: Trial) -> list[_Split]:
    """The dataset's own validation set, or else the folds of its training set."""
    training = trial.data.split("train")
    validation = trial.data.split("validation")
    if len(validation) > 0:
        return [_split(trial, training, validation)]
    examples = trial.data.examples
    folds = folds_of(examples.iloc[training], _FOLDS, trial.seed)
    splits = [_split(trial, training[folds != fold], training[folds == fold]) for fold in np.unique(folds)]
    usable = [split for split in splits if examples["label"].iloc[split.training].nunique() > 1]
    if not usable:
        raise InputError(f"{len(training)} training examples are too few to choose a model's settings on.")
    return usable
