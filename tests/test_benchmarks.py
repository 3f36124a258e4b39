"""The benchmarks run, and agree with their baselines, on the sample's data. Their times are not looked at."""

import pandas as pd
import pytest

from benchmarks import __main__ as bench
from benchmarks.timing import Result, Setup
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan


@pytest.mark.parametrize("case", bench.CASES)
def test_a_case(sample, tmp_path, monkeypatch, case):
    monkeypatch.chdir(sample)
    results = list(bench.CASES[case](Setup(Plan(load_study({})), tmp_path, size=0.1)))
    assert results[0].case == case
    assert all(result.agrees for result in results), results


def test_a_missing_peer_leaves_the_ratio_empty_and_a_wrong_result_fails(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results").mkdir()
    with pytest.raises(SystemExit, match="result: b"):
        bench.save([Result("a", "peer", 2), Result("b", "plain", 2, 6, "loss", 1.0, 1.5)])
    assert (
        tmp_path / "results/benchmarks.csv"
    ).read_text() == "case,baseline,ours_s,baseline_s,ratio\na,peer,2,,\nb,plain,2,6,3\n"
    assert pd.read_csv("results/benchmark-checks.csv")["theirs"].tolist() == [1.5]
