"""Metrics against their libraries, tests against the published cells, and intervals against a known truth."""

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from codevecs.analysis.bootstrap import Bootstrap, interval
from codevecs.analysis.ranks import against, friedman, signed_rank
from codevecs.metrics.metric import METRICS
from codevecs.papers.ding2022.evidence import ranked_blocks
from codevecs.papers.ding2022.published import published_scores
from made_up import results_of

PAPER = published_scores().drop(columns="structexvec_notext")
BLOCKS = ranked_blocks(PAPER, results_of(PAPER).task_of)


@pytest.mark.parametrize("seed", range(5))
def test_class_metrics_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    types, guesses = rng.integers(6, size=200), rng.integers(2, size=200)
    frame = pd.DataFrame({"label": np.minimum(types, 1), "prediction": guesses, "clone_type": types})
    for name in ("accuracy", "balanced_accuracy", "f1"):
        expected = 100 * getattr(metrics, f"{name}_score")(frame["label"], guesses)
        assert METRICS.create(name).score(frame) == pytest.approx(expected)
    parts = [frame[frame["clone_type"].isin([0, kind])] for kind in range(1, 6)]
    by_type = [metrics.f1_score(part["label"], part["prediction"]) for part in parts]
    assert METRICS.create("type_weighted_f1").score(frame) == pytest.approx(np.dot(by_type, [0.5, 0.1, 0.2, 1, 98.2]))


sentences = st.lists(st.sampled_from("abc"), max_size=8).map(" ".join)


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=5))
def test_bleu_equals_sacrebleus(pairs):
    frame = pd.DataFrame(pairs, columns=["prediction", "label"])
    expected = sacrebleu.corpus_bleu(list(frame["prediction"]), [list(frame["label"])], tokenize="none").score
    assert METRICS.create("bleu").score(frame) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("block", "expected", "without_none", "ranks"),
    [
        ("All datasets", "26.83 0.00036 2.24", "15.00 0.02 1.92", "6.20 4.75 4.25 5.84 3.98 3.59 3.55 3.84"),
        ("Neural datasets", "11.55 0.12 3.32", "10.37 0.11 2.85", "4.85 4.15 4.25 6.60 3.95 3.25 4.10 4.85"),
        ("Defect datasets", "28.19 0.0002 3.03", "11.20 0.082 2.60", "7.33 5.25 4.25 5.21 4.00 3.88 3.08 3.00"),
        ("Task means", "15.41 0.031 4.29", "15.06 0.02 3.68", "4.92 5.00 4.50 7.67 3.67 3.17 3.00 4.08"),
    ],
)
def test_friedman_on_the_published_cells(block, expected, without_none, ranks):
    tests = friedman(BLOCKS[block]), friedman(BLOCKS[block].drop(columns="none"))
    assert [f"{one.chi2:.2f} {one.p:.2g} {one.critical_difference:.2f}" for one in tests] == [expected, without_none]
    assert " ".join(f"{rank:.2f}" for rank in tests[0].ranks) == ranks


WILCOXON = """
16/0/6 0.035 0.07|6/0/4 0.67 1|10/0/2 0.0093 0.014|3/0/3 1 1
16/1/5 0.0069 0.03|5/1/4 0.91 1|11/0/1 0.0034 0.014|3/1/2 0.62 1
12/0/10 0.22 0.22|2/0/8 0.049 0.34|10/0/2 0.0068 0.014|1/0/5 0.22 1
18/0/4 0.00036 0.0025|7/0/3 0.43 1|11/0/1 0.00098 0.0059|4/0/2 0.28 1
18/0/4 0.00061 0.0037|7/0/3 0.33 1|11/0/1 0.00098 0.0059|5/0/1 0.16 1
17/0/5 0.0061 0.03|6/0/4 0.91 1|11/0/1 0.0039 0.014|4/0/2 0.44 1
17/0/5 0.0076 0.03|5/0/5 0.33 1|12/0/0 0.00049 0.0034|3/0/3 0.84 1
"""


def test_wilcoxon_and_holm_on_the_published_cells():
    tests = [against(block, "none") for block in BLOCKS.values()]

    def written(test):
        return f"{test.wins_ties_losses} {test.p:.2g} {test.holm_p:.2g}"

    lines = ["|".join(written(block[name]) for block in tests) for name in tests[0]]
    assert lines == WILCOXON.strip().split("\n")


@given(st.lists(st.sampled_from([-3, -2, -1, 1, 2, 3]), min_size=2, max_size=7))
def test_wilcoxon_with_ties_equals_the_permutation_test(differences):
    expected = stats.wilcoxon(differences, method=stats.PermutationMethod()).pvalue
    assert signed_rank(np.array(differences)).p == pytest.approx(expected)


def units(rng, design):
    """A test set's groups, and what each example's units add to its chance of a better answer."""
    if design == "pairs":
        first, second = rng.integers(500, size=(2, 1000))
        effect = rng.choice([-0.12, 0.12], 500)
        return pd.DataFrame({"group": first, "other_group": second}), effect[first] + effect[second]
    groups = np.arange(300) if design == "examples" else np.repeat(np.arange(100), rng.integers(1, 12, 100))
    return pd.DataFrame({"group": groups}), rng.choice([-0.25, 0.25], groups.max() + 1)[groups]


@pytest.mark.parametrize(
    ("design", "metric", "resamples"),
    [("examples", "accuracy", 300), ("files", "f1", 300), ("pairs", "accuracy", 1000)],
)
def test_intervals_cover_at_their_rate(design, metric, resamples):
    """Two systems are right 70% and 60% of the time. With balanced classes, each metric differs by 10."""
    rng, covered, trials = np.random.default_rng(0), 0, 1000
    for trial in range(trials):
        frame, effect = units(rng, design)
        frame["label"], luck = rng.integers(2, size=len(frame)), rng.random(len(frame))
        bootstrap = Bootstrap(frame, METRICS.create(metric), resamples, seed=trial)
        better, worse = (
            bootstrap.scores([frame.assign(prediction=frame["label"] ^ (luck > chance))])
            for chance in (0.7 + effect, 0.6)
        )
        _, low, high = interval(better - worse)
        covered += low <= 10 <= high
    print(f"{design}: {covered / trials:.1%}")
    assert covered / trials == pytest.approx(0.95, abs=0.03)


def test_two_differing_pairs_are_no_evidence():
    frame = pd.DataFrame({"group": range(80), "other_group": range(80, 160), "label": 1})
    bootstrap = Bootstrap(frame, METRICS.create("accuracy"), 1000)
    better, worse = (bootstrap.scores([frame.assign(prediction=frame.index >= wrong)]) for wrong in (0, 2))
    assert interval(better - worse)[:2] == (2.5, 0)


def test_a_test_set_of_few_files_gets_no_interval():
    frame = pd.DataFrame({"group": np.arange(90) % 9, "label": 1})
    bootstrap = Bootstrap(frame, METRICS.create("accuracy"), 100)
    better, worse = (bootstrap.scores([frame.assign(prediction=guess)]) for guess in (1, 0))
    np.testing.assert_array_equal(interval(better - worse), [100, np.nan, np.nan])
