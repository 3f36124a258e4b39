"""The verdicts' metrics against scikit-learn, and their intervals on simulated runs whose true gain is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from codevecs.analysis.uncertainty import Gain, Scores, gain_of, mean_gain, mean_scores
from codevecs.analysis.verdicts import verdict_of
from codevecs.metrics.auc import Auc
from codevecs.metrics.average_precision import AveragePrecision

EXAMPLES = 40


@pytest.mark.parametrize(("metric", "oracle"), [(Auc(), roc_auc_score), (AveragePrecision(), average_precision_score)])
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 6), st.integers(0, 3)), max_size=30))
def test_a_ranking_metric_with_ties_and_resampled_examples(metric, oracle, rows):
    labels, ranks, weights = np.array([(0, 3, 1), (1, 2, 1), *rows]).T
    predictions = pd.DataFrame({"label": labels, "prediction": 0, "probability": ranks / 6})
    assert metric.score(predictions) == pytest.approx(100 * oracle(labels, ranks))
    resampled = metric.from_sums(weights @ metric.counts(predictions))
    assert resampled == pytest.approx(100 * oracle(labels.repeat(weights), ranks.repeat(weights)))


def simulated(rng, tables, table_sd, seed_sd, example_sd=0.0, true_gain=0.0):
    """Five seeds. Half of a table's variance, and half of a run's, lies in which examples it gets right."""

    def per_example(*shape):
        return (rng.normal(size=(*shape, 1)) + np.sqrt(EXAMPLES) * rng.normal(size=(*shape, EXAMPLES))) / np.sqrt(2)

    values = table_sd * per_example(1 + tables, 1) + seed_sd * per_example(1 + tables, 5)
    values[0] += true_gain + example_sd * np.sqrt(EXAMPLES) * rng.normal(size=EXAMPLES)
    weights = np.vstack([np.ones(EXAMPLES), rng.multinomial(EXAMPLES, np.ones(EXAMPLES) / EXAMPLES, 100)])
    scores = (values @ weights.T / EXAMPLES)[:, :, None]
    return Scores(scores[0], scores[1:].mean(axis=0), scores[1:])


def gain_over_none(scores):
    return gain_of(scores, tables_drawn=1 + 1 / len(scores.random))


def misses(gain, truth):
    low, high = gain.interval()
    return not low <= truth <= high


@pytest.mark.parametrize(
    "design",
    [
        {"tables": 20, "table_sd": 1, "seed_sd": 0.2},
        {"tables": 20, "table_sd": 1, "seed_sd": 0.2, "example_sd": 2},
        {"tables": 3, "table_sd": 0.5, "seed_sd": 0.87},
        {"tables": 3, "table_sd": 0.5, "seed_sd": 0.87, "example_sd": 1},
    ],
)
def test_an_interval_misses_the_true_gain_about_one_time_in_twenty(design):
    rng = np.random.default_rng(0)
    rate = np.mean([misses(gain_over_none(simulated(rng, **design, true_gain=3)), 3) for _ in range(600)])
    print(design, f"{rate:.1%}")
    assert 0.02 < rate < 0.08


def test_a_table_that_is_lucky_on_every_dataset_does_not_win_the_pooled_gain():
    rng = np.random.default_rng(0)

    def pooled():
        datasets = []
        luck = rng.normal(size=(21, 1, 1, 1))
        for _ in range(6):
            own = simulated(rng, tables=20, table_sd=0.5, seed_sd=0.2)
            datasets.append(Scores(own.embedding + luck[0], own.baseline + luck[1:].mean(), own.random + luck[1:]))
        return gain_over_none(mean_scores(datasets))

    assert np.mean([misses(pooled(), 0) for _ in range(200)]) < 0.1


def without_resampling(by_run):
    return np.broadcast_to(by_run[..., None, None], (*by_run.shape, 1, 10))


def test_with_tables_alone_it_is_the_prediction_interval_of_one_more_table():
    tables = np.random.default_rng(0).normal(70, 2, 12)
    random = without_resampling(np.tile(tables[:, None], 5))
    gain = gain_over_none(Scores(without_resampling(np.full(5, 75.0)), random.mean(axis=0), random))
    oracle = stats.ttest_ind([75.0], tables)
    assert gain.interval() == pytest.approx(oracle.confidence_interval())
    assert gain.p_value() == pytest.approx(oracle.pvalue)


def test_with_seeds_alone_it_is_the_paired_t_interval():
    rng = np.random.default_rng(0)
    own, baseline = rng.normal(72, 1, 5), rng.normal(70, 1, 5)
    random = without_resampling(np.tile(baseline, (3, 1)))
    gain = gain_over_none(Scores(without_resampling(own), random[0], random))
    assert gain.interval() == pytest.approx(stats.ttest_rel(own, baseline).confidence_interval())


def test_tasks_pool_as_in_welchs_test():
    rng = np.random.default_rng(0)
    first, second = rng.normal(1, 1, 5), rng.normal(2, 3, 8)
    gains = [Gain(one.mean(), stats.sem(one) ** 2, stats.sem(one) ** 4 / (len(one) - 1)) for one in (first, second)]
    oracle = stats.ttest_ind(first / 2, -second / 2, equal_var=False)
    assert mean_gain(gains).interval() == pytest.approx(oracle.confidence_interval())


@pytest.mark.parametrize(("tables", "seeds"), [(20, 1), (20, 2), (2, 5)])
def test_too_few_runs_give_no_interval(tables, seeds):
    scores = simulated(np.random.default_rng(0), tables, 1, 1, true_gain=50)
    gain = gain_over_none(Scores(scores.embedding[:seeds], scores.baseline[:seeds], scores.random[:, :seeds]))
    assert gain.estimate > 40
    assert np.isnan([*gain.interval(), gain.p_value()]).all()
    assert verdict_of(*gain.interval(), margin=2) == "undecided"


@pytest.mark.parametrize(
    ("low", "high", "word"),
    [
        (0.1, 0.2, "helps"),
        (-9, -0.1, "hurts"),
        (-1.9, 1.9, "negligible"),
        (-0.1, 2.1, "undecided"),
        (0, 0, "negligible"),
    ],
)
def test_the_four_words(low, high, word):
    assert verdict_of(low, high, margin=2) == word
