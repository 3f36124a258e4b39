"""Choose a linear model's features and regularisation on validation data, and then predict the test set."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from codevecs.errors import InputError
from codevecs.protocols.tuning.examples import folds_of
from codevecs.protocols.tuning.flags import TRIVIAL, is_trivial
from codevecs.tasks.learners.linear import Features
from codevecs.tasks.task import Outcome, Trial

# The values of scikit-learn's C, for features whose rows have a mean square norm of 1. A tie goes to the first.
_INVERSE_PENALTIES = (0.01, 0.1, 1.0, 10.0, 100.0)
_FOLDS = 3
# Whitening adds this share of the mean variance to each direction's, so that it does not blow up rounding errors.
_WHITENING_FLOOR = 0.01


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
    variances, directions = np.linalg.eigh(np.cov(standardised[training].T).reshape(len(deviations), -1))
    whitened = standardised @ directions / np.sqrt(variances + _WHITENING_FLOOR)
    forms = {"standardised": standardised, "whitened": whitened}
    return {name: form / (np.sqrt(np.square(form[training]).sum(axis=1).mean()) or 1) for name, form in forms.items()}


def tune_linear_model(trial: Trial, forms: Mapping[str, Features], balanced: bool) -> Outcome:
    """`forms` has the examples' features in each form that may be chosen. `balanced` weights two classes equally."""
    splits = _splits(trial)
    labels = trial.data.examples["label"].to_numpy()
    new_model, inverse_penalties = _model_for(trial, balanced)

    def predict(features: Features, inverse_penalty: float, split: _Split) -> pd.DataFrame:
        model = new_model(inverse_penalty).fit(features[split.training], labels[split.training])
        if isinstance(model, LogisticRegression):
            probability = model.predict_proba(features[split.held_out])[:, 1]
            return split.examples.assign(prediction=(probability > 0.5).astype(int), probability=probability)
        return split.examples.assign(prediction=model.predict(features[split.held_out]))

    def validation_score(form: str, inverse_penalty: float) -> float:
        return float(np.mean([trial.metric.score(predict(forms[form], inverse_penalty, split)) for split in splits]))

    # For models this small, checking the arguments or waking more threads takes as long as the fit does.
    unchecked = sklearn.config_context(skip_parameter_validation=True, assume_finite=True)
    with unchecked, threadpool_limits(trial.machine.threads), warnings.catch_warnings():
        # A weak penalty may not converge, and then loses on validation data. Few labels may be nearly all distinct.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        scores = {(form, value): validation_score(form, value) for form in forms for value in inverse_penalties}
        form, inverse_penalty = best = max(scores, key=scores.__getitem__)
        tested = predict(
            forms[form], inverse_penalty, _split(trial, trial.data.split("train"), trial.data.split("test"))
        )
    flags = [TRIVIAL] if is_trivial(trial, scores[best], [split.held_out for split in splits]) else []
    return Outcome(tested, {"features": form, "C": inverse_penalty, "validation": scores[best], "flags": flags})


def _model_for(trial: Trial, balanced: bool) -> tuple[Callable[[float], Any], Sequence[float]]:
    """A function from C to a new model, and the values of C to try. The models are those of the control `tfidf`."""
    if set(trial.data.examples["label"]) == {0, 1}:
        weights = "balanced" if balanced else None
        return lambda value: LogisticRegression(C=value, class_weight=weights, max_iter=1000), _INVERSE_PENALTIES
    if trial.metric.generative:
        return lambda value: KNeighborsClassifier(n_neighbors=1, metric="cosine"), (1.0,)
    return lambda value: LinearSVC(C=value, random_state=trial.seed), _INVERSE_PENALTIES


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
