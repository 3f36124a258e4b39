"""The bag-of-words baseline."""

from typing import TYPE_CHECKING, ClassVar

from codevecs.datasets.encoded import Encoded
from codevecs.protocols.control import Control
from codevecs.tasks.task import Outcome, Trial

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class TfIdf(Control):
    """TF-IDF weights of what the task's model sees, with a linear model or, for comments, the nearest neighbour."""

    title = "TF-IDF"
    order = 2
    tasks: ClassVar[tuple[str, ...]] = ("comments", "authorship", "clones", "classification", "logging", "defects")

    def run(self, trial: Trial) -> Outcome:
        from codevecs.tasks.learners.counts import symbol_counts, tfidf
        from codevecs.tasks.learners.linear import linear_svm, logistic_regression, nearest_neighbour

        examples = trial.data.examples
        features = example_features(trial.data, tfidf(trial.data, symbol_counts(trial.data), sublinear_tf=True))
        if set(examples["label"]) == {0, 1}:
            # The classes are weighted as in the tasks' own models: for logging and defects, and not for clones.
            return logistic_regression(trial, features, balanced="other" not in examples, scale=False)
        if trial.metric.generative:
            return nearest_neighbour(trial, features)
        return linear_svm(trial, features)


def example_features(data: Encoded, weights: "csr_matrix") -> "csr_matrix":
    """From a row of weights for each program to a row of features for each example."""
    from codevecs.tasks.learners.counts import pair_features

    features = weights[data.examples["program"].to_numpy()]
    if "other" in data.examples:
        return pair_features(features, weights[data.examples["other"].to_numpy()])
    return features
