"""The metrics of search, retrieval and similarity, and the ranks that they start from, against independent programs."""

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from codevecs.analysis.bootstrap import Bootstrap
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.rankings import retrieval_dataset, search_dataset
from codevecs.metrics.metric import METRICS
from codevecs.protocols.freezing.cosine import ranking_predictions
from codevecs.tasks.task import Trial


def rows_of(labels):
    ids = [str(number) for number in range(len(labels))]
    return pd.DataFrame({"id": ids, "code": ids, "language": "java", "label": labels, "split": "test"})


def ranked(dataset, vectors):
    trial = Trial(Encoded(dataset.examples, None, {}), None, METRICS.create("mrr"), 1)
    return ranking_predictions(trial, vectors, trial.data.split("test"))


def trec_scores(dataset, vectors, measure, first_r_only=False):
    """trec_eval is given every cosine, and ranks the documents itself."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    documents = dataset.examples.query("split == 'train'")
    relevance, run = {}, {}
    for query in dataset.examples.query("split == 'test'").itertuples():
        others = documents[documents["program"] != query.program]
        relevance[query.id] = {str(one): 1 for one in others["program"][others["label"] == query.label]}
        cosines = {str(one): float(unit[one] @ unit[query.program]) for one in others["program"]}
        kept = sorted(cosines, key=cosines.get, reverse=True)[: len(relevance[query.id]) if first_r_only else None]
        run[query.id] = {one: cosines[one] for one in kept}
    by_query = pytrec_eval.RelevanceEvaluator(relevance, {measure}).evaluate(run)
    return 100 * np.mean([next(iter(scores.values())) for scores in by_query.values()])


@given(st.integers(0, 10**6), st.sampled_from([search_dataset, retrieval_dataset]), st.booleans())
def test_the_ranking_metrics_are_those_of_trec_eval(seed, make, is_sparse):
    rng = np.random.default_rng(seed)
    dataset = make(rows_of([f"label {number}" for number in rng.integers(6, size=40)]), 1, {}, [])
    vectors = rng.standard_normal((len(dataset.programs), 3)).astype(np.float32)
    predictions = ranked(dataset, sparse.csr_matrix(vectors) if is_sparse else vectors)
    ours = {name: METRICS.create(name).score(predictions) for name in ("mrr", "ndcg", "map_at_r")}
    assert ours["mrr"] == pytest.approx(trec_scores(dataset, vectors, "recip_rank"))
    assert ours["ndcg"] == pytest.approx(trec_scores(dataset, vectors, "ndcg_cut.10"))
    assert ours["map_at_r"] == pytest.approx(trec_scores(dataset, vectors, "map", first_r_only=True))


@pytest.mark.parametrize("value", [0, 1])
def test_tied_documents_come_in_no_order_that_favours_the_answer(value):
    dataset = search_dataset(rows_of(["query"] * 20 + [""] * 380), 1, {}, [])
    (ranks,) = ranked(dataset, np.full((401, 4), value, np.float32))["ranks"]
    assert len(set(ranks)) == 20
    assert 120 < ranks.mean() < 280


@given(st.integers(0, 10**6))
def test_spearman_is_scipys_with_ties(seed):
    labels, noise = np.random.default_rng(seed).integers(5, size=(2, 30))
    predictions = pd.DataFrame({"label": labels / 4, "prediction": labels + noise})
    expected = stats.spearmanr(labels, labels + noise).statistic
    assert METRICS.create("spearman").score(predictions) == pytest.approx(100 * expected)


def test_a_constant_prediction_has_no_correlation():
    assert METRICS.create("spearman").score(pd.DataFrame({"label": [1, 2, 3], "prediction": 0.5})) == 0


@pytest.mark.parametrize("signal", [0, 0.5, 1])
def test_resamples_that_keep_their_ranks_spread_as_those_that_are_ranked_anew(signal):
    rng = np.random.default_rng(1)
    labels, noise = rng.standard_normal((2, 289))
    predictions = pd.DataFrame({"group": range(289), "label": labels, "prediction": signal * labels + noise})
    ours = Bootstrap(predictions, METRICS.create("spearman"), 1000).scores([predictions])[0, 1:]
    drawn = rng.integers(289, size=(1000, 289))
    ranks = [stats.rankdata(predictions[name].to_numpy()[drawn], axis=1) for name in ("label", "prediction")]
    assert ours.std() == pytest.approx(100 * stats.pearsonr(*ranks, axis=1).statistic.std(), rel=0.1)
