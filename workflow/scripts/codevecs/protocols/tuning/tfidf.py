"""The second baseline of `tuned`."""

from dataclasses import replace

from codevecs.protocols.controls.tfidf import TfIdf, example_features
from codevecs.protocols.tuning.examples import with_fewer_labels
from codevecs.tasks.task import Outcome, Trial
from codevecs.vectors.composition import subtoken_counts


class TunedTfIdf(TfIdf):
    """TF-IDF of the model's tokens or of their subtokens, whichever is better on validation data."""

    tasks = (*TfIdf.tasks, "naming")

    def run(self, trial: Trial) -> Outcome:
        from codevecs.protocols.tuning.linear import classical_model, tune_linear_model
        from codevecs.tasks.learners.counts import symbol_counts, tfidf

        data = with_fewer_labels(trial.data, trial.labels, trial.seed)
        tokens = symbol_counts(data)
        counts = {"tokens": tokens, "subtokens": tokens @ subtoken_counts(data.vocabulary)[0]}
        forms = {name: example_features(data, tfidf(data, one, sublinear_tf=True)) for name, one in counts.items()}
        trial = replace(trial, data=data)
        outcome = tune_linear_model(trial, forms, classical_model(trial, balanced="other" not in data.examples))
        return replace(outcome, facts=outcome.facts | {"labels": len(data.split("train"))})
