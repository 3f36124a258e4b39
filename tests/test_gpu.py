"""What a GPU runs. The first test needs none: it checks on any machine what a recorded step depends on."""

import numpy as np
import pytest
import torch

from codevecs.runtime.machine import Machine
from codevecs.tasks.authorship import AuthorLSTM
from codevecs.models.seq2seq import Seq2Seq
from codevecs.models.textcnn import TextCNN
from codevecs.training import loop, runtime
from codevecs.training.devices import padded_size
from codevecs.training.runtime import Runtime
from networks import SYMBOLS, prepared, ragged, start

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
RECORDED = ["textcnn", "author_lstm", "seq2seq"]


def network(name, device):
    """A model without dropout, its arguments for a batch of programs, and its loss."""
    settings = {"hidden": 16, "layers": 2, "dropout": 0, "embedding_dropout": 0, "pooling": "max"}
    if name == "seq2seq":
        model = Seq2Seq(start(16), start(16), 16, 2, 0).to(device)
        return model, lambda programs: (programs, programs), model.loss
    model = TextCNN(start(16), 3, (3, 4), 8, 0, 3) if name == "textcnn" else AuthorLSTM(start(16), 3, settings)
    return model.to(device), lambda programs: (programs,), lambda *given: -model(*given).float().log_softmax(1)[0, 0]


def programs(seed):
    rng = np.random.default_rng(seed)
    return ragged([rng.integers(4, SYMBOLS, rng.integers(5, 12)) for _ in range(8)])


@pytest.mark.parametrize("name", RECORDED)
def test_a_recorded_step_needs_only_shapes_and_few_of_them(name):
    """Tensors on the meta device have no values, and do not mix with the host's."""
    model, batch, loss = network(name, "meta")
    loss(*prepared(model, *batch(programs(0)))).backward()
    assert all(parameter.grad is not None for parameter in model.parameters())
    assert len({tuple(one.shape for one in model.prepare(*batch(programs(seed)))) for seed in range(100)}) < 12


def test_sizes_on_a_gpu_waste_at_most_a_quarter():
    sizes = np.array([padded_size(count, 1, torch.empty(0, device="meta")) for count in range(16, 1025)])
    assert ((sizes >= np.arange(16, 1025)) & (sizes <= 1.25 * np.arange(16, 1025))).all()
    assert len(set(sizes)) == 25


def test_jobs_take_the_lowest_free_slot(tmp_path):
    assert [runtime.take_slot(tmp_path) for _ in range(3)] == [0, 1, 2]


def losses(name, run):
    model, batch, loss = network(name, run.device)
    objective = loop.Objective(None, lambda seed: model.prepare(*batch(programs(seed % 4))), loss, replayable=True)
    trainer = loop.Trainer(model, objective, {"optimiser": "sgd"}, run)
    return [trainer.step(seed, 0.01).item() for seed in range(12)], trainer


@needs_gpu
@pytest.mark.parametrize("name", RECORDED)
def test_graphs_follow_the_loss_curve_of_a_cpu(name):
    on_gpu, trainer = losses(name, runtime.start(Machine("cuda"), 0))
    assert trainer.steps.graphs
    assert on_gpu == pytest.approx(losses(name, Runtime(torch.device("cpu"), False))[0], rel=0.05, abs=0.02)
