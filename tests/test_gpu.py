"""What a GPU runs. The first test needs none: it checks on any machine what a recorded step depends on."""

import numpy as np
import pytest
import torch

from codevecs.models.author_lstm import AuthorLSTM
from codevecs.models.seq2seq import Seq2Seq
from codevecs.models.textcnn import TextCNN
from codevecs.planning.loading import load_studies
from codevecs.planning.plan import Plan
from codevecs.recipes.making import make_with_inputs
from codevecs.results.workspace import Workspace
from codevecs.runtime.machine import Machine
from codevecs.training import loop
from codevecs.training.backend import Backend, start_backend
from codevecs.training.batches import send, shapes_of
from codevecs.training.cards import take_slot
from codevecs.training.devices import padded_size
from codevecs.training.settings import TrainingPlan
from networks import SYMBOLS, ragged, start

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
RECORDED = ["textcnn", "author_lstm", "seq2seq"]


def network(name, device):
    """A model without dropout, a function that prepares its batch from some programs, and its loss."""
    if name == "seq2seq":
        model = Seq2Seq(start(16), start(16), hidden=16, layers=2, dropout=0).to(device)
        return model, lambda programs: model.prepare(programs, programs), model.loss
    if name == "textcnn":
        model = TextCNN(start(16), 3, widths=(3, 4), filters=8, dropout=0, max_norm=3)
    else:
        model = AuthorLSTM(start(16), 3, hidden=16, layers=2, embedding_dropout=0, dropout=0, pooling="max")
    return model.to(device), model.prepare, lambda batch: -model(batch).float().log_softmax(1)[0, 0]


def programs(seed):
    rng = np.random.default_rng(seed)
    return ragged([rng.integers(4, SYMBOLS, rng.integers(5, 12)) for _ in range(8)])


@pytest.mark.parametrize("name", RECORDED)
def test_a_recorded_step_needs_only_shapes_and_few_of_them(name):
    """Tensors on the meta device have no values, and do not mix with the host's."""
    model, prepare, loss = network(name, "meta")
    loss(send(prepare(programs(0)), torch.device("meta"))).backward()
    assert all(parameter.grad is not None for parameter in model.parameters())
    assert len({shapes_of(prepare(programs(seed))) for seed in range(100)}) < 12


def test_sizes_on_a_gpu_waste_at_most_a_quarter():
    sizes = np.array([padded_size(count, 1, torch.empty(0, device="meta")) for count in range(16, 1025)])
    assert ((sizes >= np.arange(16, 1025)) & (sizes <= 1.25 * np.arange(16, 1025))).all()
    assert len(set(sizes)) == 25


def test_jobs_take_the_lowest_free_slot(tmp_path):
    assert [take_slot(tmp_path) for _ in range(3)] == [0, 1, 2]


def losses(name, backend):
    model, prepare, loss = network(name, backend.device)
    objective = loop.Objective(None, lambda seed: prepare(programs(seed % 4)), loss, replayable=True)
    trainer = loop.Trainer(model, objective, TrainingPlan(1, "sgd", 0.01), backend)
    return [trainer.step(seed, 0.01).item() for seed in range(12)], trainer


@needs_gpu
@pytest.mark.parametrize("name", RECORDED)
def test_graphs_follow_the_loss_curve_of_a_cpu(name):
    on_gpu, trainer = losses(name, start_backend(Machine("cuda", cuda_graphs=True), 0))
    assert trainer.steps.graphs
    assert on_gpu == pytest.approx(losses(name, Backend(torch.device("cpu"), False))[0], rel=0.05, abs=0.02)


@needs_gpu
def test_each_replay_draws_new_dropout_masks():
    backend = start_backend(Machine("cuda", cuda_graphs=True), 0)
    model = TextCNN(start(16), 3, widths=(3, 4), filters=8, dropout=0.5, max_norm=3).to(backend.device)
    objective = loop.Objective(None, lambda _: model.prepare(programs(0)), lambda batch: model(batch).sum(), True)
    trainer = loop.Trainer(model, objective, TrainingPlan(1, "sgd", 0.01), backend)
    assert len({trainer.step(0, learning_rate=0).item() for _ in range(8)}) > 6


def sample_run(sources, folder, cell, machine):
    """The record of one run of the sample, made in this process."""
    config = {"sources": {"sample": {"path": str(sources)}}, "deterministic": False, "precision": machine.precision}
    plans = [Plan(study, Workspace(folder)) for study in load_studies(config)]
    plan = next(plan for plan in plans if cell in plan.cells)
    run = plan.runs(plan.cells[cell])[0]
    make_with_inputs(run, machine)
    return run.record()


@needs_gpu
@pytest.mark.parametrize("cell", ["github/none", "gcj/none", "ojclone/none", "oj/code2vec", "north/java"])
def test_each_network_learns_on_a_card_as_on_a_cpu(sources, tmp_path, cell):
    on_cpu = sample_run(sources, tmp_path / "cpu", cell, Machine("cpu", precision="float32"))
    for cuda_graphs in (False, True):
        on_gpu = sample_run(sources, tmp_path / str(cuda_graphs), cell, Machine("cuda", cuda_graphs=cuda_graphs))
        assert on_gpu["device"] == "cuda"
        first, last = (on_cpu["history"][place]["loss"] for place in (0, -1))
        assert on_gpu["history"][-1]["loss"] == pytest.approx(last, abs=(first - last) / 4)
