"""The classical baseline of defect prediction."""

from codevecs.errors import InputError
from codevecs.protocols.control import Control
from codevecs.tasks.task import Outcome, Trial


class CodeMetrics(Control):
    """Logistic regression on PROMISE's code metrics, which are standardised because their units differ."""

    title = "PROMISE metrics"
    order = 5
    tasks = ("defects",)
    needs_reader = "promise"

    def run(self, trial: Trial) -> Outcome:
        from codevecs.tasks.learners.linear import logistic_regression

        # A metric that only one release's table has is missing for the other's examples.
        features = trial.data.examples.filter(regex="^metric_").dropna(axis="columns")
        if features.empty:
            raise InputError("The two releases' tables share no code metric. Remove `metrics` from `controls`.")
        return logistic_regression(trial, features.to_numpy(), balanced=True, scale=True)
