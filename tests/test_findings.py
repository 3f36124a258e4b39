"""Table 5's rules: a planted effect is found, and neither noise, harm nor a lead of the model's own passes for one."""

import numpy as np
import pandas as pd
import pytest

from codevecs.analysis.intervals import MEAN, IntervalLine
from codevecs.analysis.ranks import against
from codevecs.analysis.stored import ScoredRun
from codevecs.papers.ding2022.evidence import dataset_blocks
from codevecs.papers.ding2022.findings import FINDINGS, table5
from codevecs.papers.ding2022.published import published_scores
from made_up import ONE_ROW, results_of, run_entry

PAPER = published_scores()
PRETRAINED = ["word2vec", "glove", "fasttext", "code2vec", "structexvec", "codebert", "cubert"]
COLUMNS = [*PAPER, "structexvec_nostruct", "control_tfidf", "control_metrics", "control_trivial"]
COMPOSITIONS = ["sum", "tfidf_mean", "tfidf_sum"]
NEURAL, DEFECTS, LOGGING = PAPER.index[:10], PAPER.index[10:], PAPER.index[5:10]
HELP, BASELINES, NEGLIGIBLE, MEAN_IS_BEST, STRUCTURE, TEXT, STRUCTURE_MORE = FINDINGS


def scores(**shifts):
    """Every column scores 60 plus its shift, and a constant answer 30. `pretrained` shifts all of those columns."""
    matrix = pd.DataFrame(60.0, PAPER.index, COLUMNS).assign(control_trivial=30.0)
    matrix[PRETRAINED] += shifts.pop("pretrained", 0)
    matrix.loc[NEURAL, "control_metrics"] = np.nan
    return matrix + pd.Series(shifts, COLUMNS).fillna(0)


def composed(matrix, code2vec, none):
    """The other compositions' scores, each behind the mean's by this much."""
    return {name: matrix.loc[DEFECTS, ["code2vec", "none"]] - [code2vec, none] for name in COMPOSITIONS}


@pytest.fixture
def study(tmp_path):
    def study(matrix, variants=None, half_width=2.0):
        gains = {(name, "none"): matrix[name] - matrix["none"] for name in PRETRAINED}
        for control in ("control_tfidf", "control_trivial"):
            gains[MEAN, control] = matrix[PRETRAINED].mean(axis=1) - matrix[control]
        lines = pd.concat(gains, names=["embedding", "baseline", "dataset"]).dropna().to_frame("gain")
        width = pd.Series(half_width, PAPER.index).reindex(lines.index, level="dataset")
        lines = lines.assign(low=lines["gain"] - width, high=lines["gain"] + width).reset_index()
        lines.reindex(columns=IntervalLine._fields).to_csv(tmp_path / "intervals.csv", index=False)

        results = results_of(matrix, variants, tmp_path / "intervals.csv")
        for variant, variant_scores in (variants or {}).items():
            for dataset, score in variant_scores["none"].dropna().items():
                run = run_entry(f"{dataset}@{variant}", "none", seed=1)
                results.runs.append(run)
                results.scored[run.path] = ScoredRun({}, ONE_ROW, score)
        return results

    return study


@pytest.mark.parametrize(("sign", "verdict"), [(1, "holds"), (-1, "contradicted"), (0, "inconclusive")])
def test_verdicts_follow_planted_effects(study, sign, verdict):
    matrix = scores(pretrained=5 * sign, code2vec=5 * sign, structexvec=5 * sign, structexvec_notext=3 * sign)
    results = study(matrix, composed(matrix, 5 * sign, 0), half_width=3)
    verdicts = {row[0]: row[-1] for row in table5(results).rows}
    assert verdicts.pop(NEGLIGIBLE.claim) == ("contradicted" if sign == 1 else "inconclusive")
    assert list(verdicts.values()) == [verdict] * 6


def test_noise_makes_a_finding_hold_no_more_often_than_the_tests_level(study):
    """No column has meaning. The models beat the baselines and the mean beats the sums, whatever the vectors."""
    rng = np.random.default_rng(0)
    trials = 40
    held = np.zeros(len(FINDINGS))
    for _ in range(trials):
        matrix = scores(control_tfidf=-8, control_metrics=-8)
        variants = {name: one + rng.normal(0, 2, one.shape) for name, one in composed(matrix, 6, 6).items()}
        # These intervals are too narrow, as are those that leave out the seed.
        results = study(matrix + rng.normal(0, 2, matrix.shape), variants, half_width=0.5)
        held += [finding.test(results).verdict == "holds" for finding in FINDINGS]
    assert held.max() <= 0.05 * trials


def test_one_embedding_that_helps_is_enough_and_one_that_harms_does_not_undo_it(study):
    assert HELP.test(study(scores(glove=5, fasttext=-5))).verdict == "holds"


def test_the_papers_own_gain_is_on_defects_alone(study):
    results = study(PAPER.reindex(columns=COLUMNS))
    blocks = dataset_blocks(results.matrix(["none", *PRETRAINED]), results.task_of)
    assert [test.side for test in against(blocks["Neural datasets"], "none").values()] == [0] * 7
    assert [test.side for test in against(blocks["Defect datasets"], "none").values()] == [1] * 7
    assert HELP.test(results).verdict == "inconclusive"


def test_a_win_on_one_dataset_does_not_beat_the_baselines(study):
    matrix = scores(pretrained=5, control_tfidf=5)
    matrix.loc["gcj", "control_tfidf"] -= 9
    matrix.loc[LOGGING, "control_tfidf"] += 9
    support = BASELINES.test(study(matrix))
    assert support.verdict == "inconclusive"
    assert support.sentences[-1] == "Of 22 datasets against TF-IDF, 1 have an interval above zero and 5 below."


def test_beating_one_baseline_and_losing_to_the_other_is_mixed(study):
    assert BASELINES.test(study(scores(pretrained=5, control_metrics=9))).verdict == "mixed"


@pytest.mark.parametrize(
    ("datasets", "gain", "half_width", "verdict"),
    [
        (["oj"], 0.4, 0.5, "holds"),
        (["oj"], -6, 0.5, "inconclusive"),
        (["oj"], 0, 1.1, "inconclusive"),
        # The mean of five such datasets is known to within 2.2 / sqrt(5) = 0.98, or 2.3 / sqrt(5) = 1.03.
        (LOGGING, 0, 2.2, "holds"),
        (LOGGING, 0, 2.3, "inconclusive"),
        (LOGGING, 0, [0.1] * 4 + [np.nan], "inconclusive"),
        # This is one of the two datasets of its task.
        (["bcb"], 0, 0.5, "contradicted"),
        (DEFECTS, 0, 0.5, "contradicted"),
    ],
)
def test_a_negligible_gain_is_within_a_point_either_way_on_a_neural_task(study, datasets, gain, half_width, verdict):
    matrix = scores(pretrained=9)
    matrix.loc[datasets, PRETRAINED] = 60 + gain
    half_widths = pd.Series(0.5, PAPER.index)
    half_widths[datasets] = half_width
    assert NEGLIGIBLE.test(study(matrix, half_width=half_widths)).verdict == verdict


def test_networks_that_learned_nothing_do_not_show_a_negligible_gain(study):
    assert NEGLIGIBLE.test(study(scores(control_trivial=30), half_width=0.1)).verdict == "inconclusive"


@pytest.mark.parametrize(("random_lead", "verdict"), [(0, "holds"), (6, "inconclusive"), (np.nan, "inconclusive")])
def test_the_mean_must_lead_by_more_than_it_does_with_random_vectors(study, random_lead, verdict):
    assert MEAN_IS_BEST.test(study(scores(), composed(scores(), 6, random_lead))).verdict == verdict


def test_the_mean_must_beat_every_other_composition(study):
    variants = composed(scores(), 6, 0) | {"tfidf_mean": composed(scores(), 0, -6)["tfidf_mean"]}
    assert MEAN_IS_BEST.test(study(scores(), variants)).verdict == "inconclusive"


def test_the_mean_may_be_the_variant(study):
    results = study(scores(), {"mean": composed(scores(), -6, 0)["sum"]})
    for row in results.rows:
        row.settings["composition"] = "sum"
    assert MEAN_IS_BEST.test(results).verdict == "holds"


def test_each_stage_is_judged_by_its_own_ablation(study):
    results = study(scores(structexvec=5, structexvec_nostruct=5))
    verdicts = [finding.test(results).verdict for finding in (STRUCTURE, TEXT, STRUCTURE_MORE)]
    assert verdicts == ["inconclusive", "holds", "contradicted"]


def test_findings_without_their_runs_are_not_run():
    assert [row[-1] for row in table5(results_of(PAPER[["none"]])).rows] == ["not run"] * len(FINDINGS)
