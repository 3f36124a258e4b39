"""The protocol that gives verdicts on an embedding as it is."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import numpy as np

from codevecs.config.settings import Count
from codevecs.config.study import Distinct
from codevecs.datasets.dataset import programs_of
from codevecs.datasets.encoded import Encoded
from codevecs.metrics.metric import Metric
from codevecs.protocols.protocol import PLANNING, Protocol, RandomTable
from codevecs.protocols.tuning.examples import with_fewer_labels
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.vectors.spelling import TokenTable

if TYPE_CHECKING:
    from codevecs.tasks.learners.linear import Features

# A linear model's penalty decides how far it trusts a weak direction. Cosines have none, so two strengths are tried.
_FLOORS = {"partly whitened": 1.0, "whitened": 1e-4}


class Frozen(Protocol):
    """Each text gets one vector, and nothing in the embedding is trained. Then cosines, or a linear model."""

    whiten: bool = True
    """Whether whitened vectors are tried too. They are kept if they score higher on validation data."""
    tables: Annotated[Count, PLANNING] = 5
    """The number of random tables that each embedding is compared with."""
    labels: Annotated[Distinct[Count], PLANNING] = [100, 1000]  # noqa: RUF012
    """The linear model also runs with each of these numbers of training examples."""

    def run(self, task: Task, table: TokenTable | RandomTable, trial: Trial) -> Outcome:
        raise TypeError("`frozen` uses no task's model. It is given the texts' vectors, by `forms` and `test`.")

    def forms(self, vectors: np.ndarray, data: Encoded, metric: Metric) -> dict[str, "Features"]:
        """The forms of the programs' vectors that validation data chooses from. A tie goes to the first."""
        from codevecs.protocols.tuning.linear import standardised_and_whitened
        from codevecs.protocols.tuning.whitening import whitened

        training = np.unique(programs_of(data.examples, "train"))
        if not _is_by_cosine(data, metric):
            forms = standardised_and_whitened(vectors, training)
            return forms if self.whiten else {"standardised": forms["standardised"]}
        forms = {"plain": vectors}
        if self.whiten and len(training) and len(data.split("validation")):
            forms |= zip(_FLOORS, whitened(vectors, training, list(_FLOORS.values())), strict=True)
        return forms

    def test(self, forms: Mapping[str, "Features"], trial: Trial) -> Outcome:
        """Choose among the forms, each with a row for every program, and predict the test set."""
        if _is_by_cosine(trial.data, trial.metric):
            return _test_by_cosine(forms, trial)
        return _test_linear_model(forms, trial)


def _is_by_cosine(data: Encoded, metric: Metric) -> bool:
    return metric.of_rankings or "other" in data.examples


def _test_by_cosine(forms: Mapping[str, "Features"], trial: Trial) -> Outcome:
    from codevecs.protocols.freezing.cosine import pair_predictions, ranking_predictions

    predict = ranking_predictions if trial.metric.of_rankings else pair_predictions
    validation = trial.data.split("validation")
    form = next(iter(forms))
    facts = {}
    if len(validation):
        scores = {name: trial.metric.score(predict(trial, vectors, validation)) for name, vectors in forms.items()}
        form = max(scores, key=scores.__getitem__)
        facts["validation"] = scores[form]
    return Outcome(predict(trial, forms[form], trial.data.split("test")), {"features": form, "labels": 0, **facts})


def _test_linear_model(forms: Mapping[str, "Features"], trial: Trial) -> Outcome:
    from codevecs.protocols.freezing.ridge import ridge
    from codevecs.protocols.tuning.linear import Model, classical_model, tune_linear_model

    trial = replace(trial, data=with_fewer_labels(trial.data, trial.labels, trial.seed))
    programs = trial.data.examples["program"].to_numpy()
    # Labels that are sentences are copied from the nearest training example.
    model = classical_model(trial, balanced=False) if trial.metric.generative else Model(ridge)
    outcome = tune_linear_model(trial, {name: vectors[programs] for name, vectors in forms.items()}, model)
    return replace(outcome, facts=outcome.facts | {"labels": len(trial.data.split("train"))})
