"""The bag-of-words baseline."""

from codevecs.protocols.control import Control
from codevecs.tasks.task import Outcome, Trial


class TfIdf(Control):
    """TF-IDF weights of what the task's model sees, with a linear model or, for comments, the nearest neighbour."""

    title = "TF-IDF"
    order = 2
    tasks = ("comments", "authorship", "clones", "classification", "logging", "defects")

    def run(self, trial: Trial) -> Outcome:
        from codevecs.tasks.learners.counts import pair_features, tfidf
        from codevecs.tasks.learners.linear import linear_svm, logistic_regression, nearest_neighbour

        examples = trial.data.examples
        weights = tfidf(trial.data, sublinear_tf=True)  # (programs, vocabulary)
        features = weights[examples["program"].to_numpy()]
        has_pairs = "other" in examples
        if has_pairs:
            features = pair_features(features, weights[examples["other"].to_numpy()])

        if set(examples["label"]) == {0, 1}:
            # The classes are weighted as in the tasks' own models: for logging and defects, and not for clones.
            return logistic_regression(trial, features, balanced=not has_pairs, scale=False)
        if trial.metric.generative:
            return nearest_neighbour(trial, features)
        return linear_svm(trial, features)
