"""The training loop, its optimisers and its checkpoints."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from codevecs.embeddings.methods.awd_lstm import AwdLstm
from codevecs.errors import InputError
from codevecs.models.textcnn import TextCNN
from codevecs.ragged import Ragged
from codevecs.runtime.checkpoint import Checkpoint
from codevecs.tasks.authorship import Authorship
from codevecs.training import loop
from codevecs.training.backend import Backend
from codevecs.training.batches import send, shuffled_batches
from codevecs.training.optimiser import Updater
from codevecs.training.settings import StepDecay, TrainingPlan
from networks import prepared

CPU = Backend(torch.device("cpu"), bfloat16=False)
PLAN = TrainingPlan(epochs=4, optimiser="sgd", learning_rate=1.0)


def fit(model, loss, scores=None, backend=CPU, examples=2, after_step=None, **changes):
    """Train in batches of two. `scores` has the validation score of each epoch."""
    batches = partial(shuffled_batches, np.arange(examples), 2, None)
    objective = loop.Objective(batches, lambda batch: batch, loss, after_step=after_step)
    validate = iter(scores).__next__ if scores else None
    return loop.Trainer(model, objective, replace(PLAN, **changes), backend).fit(1, validate)


def climber():
    """One weight, which each step raises by 1."""
    model = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(model.weight)
    return model, lambda batch: -model.weight.sum()


@given(st.lists(st.integers(1, 50), min_size=1, max_size=90), st.integers(1, 9), st.booleans())
def test_an_epoch_has_each_example_once(lengths, size, by_length):
    examples = np.arange(len(lengths))
    parts = shuffled_batches(examples, size, np.array(lengths) if by_length else None, np.random.default_rng(0))
    assert sorted(np.concatenate(parts)) == list(examples)
    assert max(map(len, parts)) <= size


def test_a_batch_keeps_its_structure_and_travels_in_one_piece():
    class Batch(NamedTuple):
        matrix: object
        rest: object

    matrix = np.arange(6, dtype=np.int32).reshape(2, 3).T
    sent = send(Batch(matrix, Batch(np.array([True, False]), [np.empty((4, 0), int), np.array([7])])), CPU.device)
    assert sent.matrix.tolist() == [[0, 3], [1, 4], [2, 5]]
    assert sent.rest.matrix.tolist() == [1, 0]
    assert [part.tolist() for part in sent.rest.rest] == [[[], [], [], []], [7]]
    assert sent.matrix.untyped_storage().data_ptr() == sent.rest.rest[1].untyped_storage().data_ptr()


def test_the_best_validation_epoch_is_kept():
    model, loss = climber()
    fit(model, loss, [1, 3, 2, 0])
    assert model.weight.item() == 2


def test_training_ends_when_patience_does():
    assert len(fit(*climber(), [1, 3, 2, 3, 9, 9], epochs=6, patience=2)) == 4


def test_without_validation_there_is_nothing_to_be_patient_about():
    assert len(fit(*climber(), epochs=6, patience=2, average_after=1)) == 6


def test_averaging_starts_after_a_setback_and_training_goes_on_from_the_raw_weights():
    model, loss = climber()
    fit(model, loss, [5, 4, 3, 6, 7, 8], epochs=6, average_after=1)
    assert model.weight.item() == np.mean([4, 5, 6])


@pytest.mark.parametrize("after_the_best", [1, 0])
def test_the_language_model_averages_for_all_of_its_patience_before_it_stops(after_the_best):
    plan = AwdLstm().training_plan()
    scores = [1, *[after_the_best] * 99]
    history = fit(*climber(), scores, epochs=100, patience=plan.patience, average_after=plan.average_after)
    assert len(history) == 1 + (plan.average_after + 1) + plan.patience


def test_an_average_that_is_better_renews_the_patience():
    model, loss = climber()
    assert len(fit(model, loss, [5, 4, 3, 4, 6, 5, 5, 9], epochs=8, patience=2, average_after=1)) == 7
    assert model.weight.item() == np.mean([4, 5])


@pytest.mark.parametrize(("settings", "is_kept"), [(Authorship(), True), (AwdLstm(), False)])
def test_weight_decay_spares_the_vectors_under_test(settings, is_kept):
    """The language model's table is what it learns, and has the penalty of its paper."""
    model = torch.nn.Sequential(torch.nn.Embedding(5, 3), torch.nn.Linear(3, 2))
    table, weight = (layer.weight.detach().clone() for layer in model)
    plan = settings.training_plan()
    Updater(model, plan).step(plan.learning_rate)
    assert model[0].weight.equal(table) == is_kept
    assert model[1].weight.norm() < weight.norm()


def test_the_rate_decays_on_its_schedule():
    plan = replace(PLAN, learning_rate=8, schedule=StepDecay(0.5, first_epoch=3, interval=2))
    assert [plan.learning_rate_at(epoch) for epoch in range(1, 8)] == [8, 8, 4, 4, 2, 2, 1]


def test_a_loss_that_is_not_finite_stops_the_job():
    model, loss = climber()
    with pytest.raises(InputError, match="not finite in epoch 1"):
        fit(model, lambda batch: loss(batch) * torch.nan)


def test_used_rows_train_and_the_output_stays_within_its_norm():
    rows = np.random.default_rng(0).standard_normal((7, 4), np.float32)
    model = TextCNN(rows, 2, [2], 8, 0, max_norm=0.5)
    program = Ragged(np.array([4, 5]), np.array([0, 2]))
    fit(model, lambda batch: -model(prepared(model, program)).sum(), after_step=model.limit_output_norm)
    trained = model.embedding.weight.detach().numpy()
    assert not trained[0].any()
    assert (trained != rows).any(axis=1)[1:].tolist() == [False, False, False, True, True, False]
    assert model.output.weight.norm(dim=1).max() <= 0.5001


GRADIENTS = torch.tensor(np.random.default_rng(0).standard_normal((5, 1, 3), np.float32))


def descend(**changes):
    model = torch.nn.Linear(3, 1, bias=False)
    torch.nn.init.ones_(model.weight)
    updater = Updater(model, replace(PLAN, **changes))
    for gradient in GRADIENTS:
        model.weight.grad += gradient
        updater.step(0.1)
    return model.weight


@pytest.mark.parametrize("name", ["Adam", "Adamax", "SGD"])
def test_an_optimiser_is_pytorchs(name):
    weight = torch.ones(1, 3, requires_grad=True)
    optimiser = getattr(torch.optim, name)([weight], lr=0.1, weight_decay=0.3)
    for gradient in GRADIENTS:
        weight.grad = gradient.clone()
        optimiser.step()
    torch.testing.assert_close(descend(optimiser=name.lower(), weight_decay=0.3), weight)


def test_the_embedding_tables_have_a_parameter_group_of_their_own():
    model = torch.nn.Sequential(torch.nn.Embedding(5, 3), torch.nn.Linear(3, 2), torch.nn.Embedding(7, 3))
    groups = Updater(model, PLAN).optimiser.param_groups
    shapes = {group["name"]: [parameter.shape for parameter in group["params"]] for group in groups}
    assert shapes == {"embeddings": [(5, 3), (7, 3)], "others": [(2, 3), (2,)]}


def test_rmsprop_has_nesterov_momentum_and_clips_each_element():
    weight, squares, velocity = torch.ones(1, 3), 0, 0
    for gradient in GRADIENTS.clamp(-0.75, 0.75):
        squares = 0.99 * squares + 0.01 * gradient**2
        update = 0.1 * gradient / (squares + 1e-10).sqrt()
        velocity = 0.87 * velocity + update
        weight -= 0.87 * velocity + update
    torch.testing.assert_close(descend(optimiser="rmsprop", clip_value=0.75), weight)


def interrupted(checkpoint, optimiser, steps=None):
    """The weights and losses after training that is stopped at that step, and how many steps it took."""
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(1, 4), torch.nn.BatchNorm1d(4), torch.nn.Dropout())
    taken = []

    def loss(batch):
        if len(taken) == steps:
            raise KeyboardInterrupt
        taken.append(batch)
        return (model(batch.float()[:, None]) - 1).square().mean()

    history = fit(model, loss, backend=replace(CPU, checkpoint=checkpoint), examples=6, optimiser=optimiser)
    return [one.tolist() for one in model.state_dict().values()], [epoch["loss"] for epoch in history], len(taken)


@pytest.mark.parametrize("optimiser", ["adam", "adamax", "sgd", "rmsprop"])
@pytest.mark.parametrize("step", [1, 3, 7])
def test_training_resumes_exactly_and_only_under_the_same_settings(tmp_path, step, optimiser):
    checkpoint = Checkpoint(tmp_path / "job.checkpoint", seconds=0)
    undisturbed = interrupted(Checkpoint(), optimiser)
    with pytest.raises(KeyboardInterrupt):
        interrupted(checkpoint.under("settings"), optimiser, step)
    assert interrupted(checkpoint.under("settings"), optimiser) == (*undisturbed[:2], 12 - step)
    assert interrupted(checkpoint.under("other settings"), optimiser) == undisturbed


def test_averaging_goes_on_after_an_interruption(tmp_path):
    backend = replace(CPU, checkpoint=Checkpoint(tmp_path / "job.checkpoint", seconds=0))
    # The scores run out when the fifth epoch is validated, by which time two steps have been averaged.
    with pytest.raises(StopIteration):
        fit(*climber(), [5, 4, 3, 6], backend, epochs=6, average_after=1)
    model, loss = climber()
    fit(model, loss, [7, 8], backend, epochs=6, average_after=1)
    assert model.weight.item() == np.mean([4, 5, 6])
