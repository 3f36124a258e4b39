"""The benchmarks run, and agree with their baselines, on the sample's data. Their times are not looked at."""

import itertools
import math
from dataclasses import replace

import pandas as pd
import pytest
import torch
from typer.testing import CliRunner

from benchmarks import __main__ as bench
from benchmarks import scale
from benchmarks.baselines.astnn import BatchedASTNN
from benchmarks.baselines.author_lstm import StandardLSTM
from benchmarks.baselines.naming import PaddedCopyAttention
from benchmarks.baselines.seq2seq import StandardSeq2Seq
from benchmarks.baselines.textcnn import StandardCNN
from benchmarks.comparison import Comparison
from benchmarks.inputs import Setup
from benchmarks.results import Check, Result
from benchmarks.timing import Seconds, take_turns
from codevecs.models.textcnn import TextCNN
from codevecs.planning.loading import load_studies
from codevecs.planning.plan import Plan
from codevecs.results.workspace import Workspace
from codevecs.training.batches import send
from codevecs.training.loop import Trainer

# The results whose baseline is an outside program, and the option that names it.
NEED_A_PEER = {
    "extract": "--code2vec",
    "glove": "--glove",
    "glove_counts": "--glove",
    "astnn_authors": "--astnn",
    "search_table": "--mteb",
}


@pytest.fixture(scope="module")
def plans(tmp_path_factory):
    """The sample's plans. Each dataset is made when a test first needs it."""
    # Two layers cover more of the decoder. At the sample's own rate, rounding alone soon parts two clone detectors.
    tasks = {"comments": {"layers": 2}, "clones": {"learning_rate": 0.002}}
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    return [Plan(study, workspace) for study in load_studies({"tasks": tasks})]


@pytest.fixture
def setup(plans, tmp_path):
    return Setup(plans, tmp_path, size=0.2, probe="sample")


# The encoder would have to be downloaded, and its case differs in nothing else.
@pytest.mark.parametrize("case", [case for case in bench.CASES if case != "search_encoder"])
def test_a_case_agrees_with_its_baseline_or_names_its_missing_peer(setup, case):
    results = list(bench.CASES[case](setup))
    assert results[0].case == case
    for result in results:
        assert result.missing_option == NEED_A_PEER.get(result.case)
        assert bool(result.checks) == (result.case not in NEED_A_PEER)
        assert not result.failed, result.checks


@pytest.mark.parametrize(
    ("task", "baseline", "examples"),
    [
        ("classification", StandardCNN, 40),
        ("clones", BatchedASTNN, 40),
        ("naming", PaddedCopyAttention, 40),
        # These two baselines read padding, so they equal ours only on a batch that has none.
        ("authorship", StandardLSTM, 1),
        ("comments", StandardSeq2Seq, 1),
    ],
)
def test_a_baseline_computes_our_loss_and_gradient_from_any_weights(setup, task, baseline, examples):
    comparison = Comparison(setup, task, baseline, dim=16)
    comparison.backend = replace(comparison.backend, bfloat16=False)
    for parameter in comparison.learner.model.parameters():
        parameter.data.mul_(2).add_(0.3 * torch.randn_like(parameter) * (parameter != 0))
    comparison.baseline.copy_weights(comparison.learner.model)
    model, baseline = comparison.learner.model.eval(), comparison.baseline.eval()
    objective = comparison.learner.objective()
    batch = comparison.data.split("train")[:examples]
    ours = objective.loss(send(objective.prepare(batch), comparison.backend.device))
    theirs = baseline.loss(batch)
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-4)
    assert embedding_gradient(ours, model) == pytest.approx(embedding_gradient(theirs, baseline), abs=1e-3)


def embedding_gradient(loss, model):
    """It has passed through every other layer. The padding row is left out."""
    table = next(module.weight for module in model.modules() if isinstance(module, torch.nn.Embedding))
    (gradient,) = torch.autograd.grad(loss, table)
    return gradient.to_dense()[1:].numpy()


@pytest.mark.parametrize("factor", [-1, math.nan])
def test_a_network_that_computes_something_else_fails(setup, monkeypatch, factor):
    forward = TextCNN.forward
    monkeypatch.setattr(TextCNN, "forward", lambda model, batch: factor * forward(model, batch))
    (result,) = bench.CASES["textcnn_128"](setup)
    assert result.failed


def test_a_network_that_learns_nothing_fails(setup, monkeypatch):
    monkeypatch.setattr(Trainer, "step", lambda trainer, examples, learning_rate: None)
    (result,) = bench.CASES["textcnn_128"](setup)
    assert [check.agrees for check in result.checks] == [False, True]


def run_command(monkeypatch, folder, results):
    monkeypatch.chdir(folder)
    monkeypatch.setattr(bench, "CASES", {"any": lambda setup: results})
    return CliRunner().invoke(bench.app, ["cases"])


@pytest.mark.parametrize(
    "figures",
    [[(1, 1.5)], [(1, 1), (1, 1.5)], [(math.nan, 1)], [(1, math.nan)], [(math.nan,) * 2], [(math.inf,) * 2], []],
)
def test_a_wrong_or_undefined_or_unchecked_result_fails_the_command(tmp_path, monkeypatch, figures):
    right = Result("right", "plain", "a step", Seconds(2, 6), [Check("loss", 1, 1.01, 0.02)])
    wrong = replace(right, case="wrong", checks=[Check("loss", ours, theirs, 0.02) for ours, theirs in figures])
    done = run_command(monkeypatch, tmp_path, [right, wrong])
    assert done.exit_code == 1
    assert "do not give their baseline's result: wrong." in done.output


def test_a_missing_peer_is_named_and_leaves_the_ratio_empty(tmp_path, monkeypatch):
    alone = Result("a", "peer", "a step", Seconds(2, 0.001), [], missing_option="--glove")
    compared = Result("b", "plain", "a step", Seconds(2, 6), [Check("loss", 1, 1.01, 0.02)])
    done = run_command(monkeypatch, tmp_path, [alone, compared])
    assert done.exit_code == 0
    assert "neither compared nor checked without --glove" in done.output
    times = (tmp_path / "results/benchmarks.csv").read_text()
    assert times == "case,baseline,ours_s,baseline_s,ratio\na,peer,2,,\nb,plain,2,6,3\n"
    assert (tmp_path / "results/benchmark-checks.csv").read_text() == "case,check,ours,theirs\nb,loss,1,1.01\n"


def test_a_machine_that_keeps_slowing_down_favours_neither_side():
    now = [0]
    costs = itertools.count(1)

    def work(piece):
        now[0] += next(costs)

    assert take_turns(work, work, range(4), clock=lambda: now[0]) == Seconds(18, 18)


def test_the_scale_benchmark_measures_each_stage(setup, monkeypatch, request):
    monkeypatch.chdir(request.config.rootpath)
    monkeypatch.setenv("PYTHONPATH", "workflow/scripts")
    monkeypatch.setattr(scale, "_SETTINGS", {"glove": {}})
    table = pd.DataFrame(itertools.islice(scale.measure(setup.java_projects(), setup.scratch), 2))
    assert list(table) == ["stage", "share", "tokens", "threads", "seconds", "peak_mb"]
    assert table["stage"].tolist() == ["extract", "glove"]
    assert (table[["tokens", "peak_mb"]] > 0).all(axis=None)
