"""The second baseline of `tuned`."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from codevecs.languages.subtokens import split_name
from codevecs.protocols.controls.tfidf import TfIdf, example_features
from codevecs.protocols.tuning.examples import with_fewer_labels
from codevecs.ragged import offsets_of
from codevecs.tasks.task import Outcome, Trial

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class TunedTfIdf(TfIdf):
    """TF-IDF of the model's tokens or of their subtokens, whichever is better on validation data."""

    tasks = (*TfIdf.tasks, "naming")

    def run(self, trial: Trial) -> Outcome:
        from codevecs.protocols.tuning.linear import tune_linear_model
        from codevecs.tasks.learners.counts import symbol_counts, tfidf

        data = with_fewer_labels(trial.data, trial.labels, trial.seed)
        tokens = symbol_counts(data)
        counts = {"tokens": tokens, "subtokens": tokens @ _subtokens_of(data.vocabulary)}
        forms = {name: example_features(data, tfidf(data, one, sublinear_tf=True)) for name, one in counts.items()}
        outcome = tune_linear_model(replace(trial, data=data), forms, balanced="other" not in data.examples)
        return replace(outcome, facts=outcome.facts | {"labels": len(data.split("train"))})


def _subtokens_of(vocabulary: pd.DataFrame) -> "csr_matrix":
    """How often each entry has each subtoken: (entries, subtokens). Punctuation and markers stand for themselves."""
    from scipy.sparse import csr_matrix

    entries = zip(vocabulary["token"], vocabulary["spelling"], strict=True)
    pieces = [split_name(spelling) or (token,) for token, spelling in entries]
    ids, subtokens = pd.factorize(pd.Series([piece for entry in pieces for piece in entry]))
    return csr_matrix((np.ones(len(ids)), ids, offsets_of(map(len, pieces))), shape=(len(pieces), len(subtokens)))
