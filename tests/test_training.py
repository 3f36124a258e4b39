"""The training loop."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from codevecs.errors import InputError
from codevecs.study.ragged import Ragged
from codevecs.tasks.textcnn import TextCNN
from codevecs.training import loop
from codevecs.training.runtime import Runtime

CPU = Runtime(torch.device("cpu"), bfloat16=False)
SETTINGS = {"epochs": 4, "batch_size": 2, "optimiser": "sgd", "learning_rate": 1.0}


@given(st.lists(st.integers(1, 50), min_size=1, max_size=90), st.integers(1, 9), st.booleans())
def test_an_epoch_has_each_example_once(lengths, size, by_length):
    examples = np.arange(len(lengths))
    parts = loop.batches(examples, size, np.random.default_rng(0), np.array(lengths) if by_length else None)
    assert sorted(np.concatenate(parts)) == list(examples)
    assert max(map(len, parts)) <= size


def test_the_best_validation_epoch_is_kept():
    model, scores = torch.nn.Linear(1, 1, bias=False), iter([1, 3, 2, 0])
    torch.nn.init.zeros_(model.weight)
    loop.fit(model, lambda batch: -model.weight.sum(), np.arange(2), SETTINGS, CPU, 1, lambda: next(scores))
    assert model.weight.item() == 2


def test_the_rate_decays_on_its_schedule():
    settings = {"learning_rate": 8, "decay": 0.5, "decay_from": 3, "decay_every": 2}
    assert [loop.learning_rate(settings, epoch) for epoch in range(1, 8)] == [8, 8, 4, 4, 2, 2, 1]


def test_a_loss_that_is_not_finite_stops_the_job():
    model = torch.nn.Linear(1, 1)
    with pytest.raises(InputError, match="not finite in epoch 1"):
        loop.fit(model, lambda batch: model.weight.sum() * torch.nan, np.arange(2), SETTINGS, CPU, 1)


def test_used_rows_train_and_the_output_stays_within_its_norm():
    rows = np.random.default_rng(0).standard_normal((7, 4), np.float32)
    model, program = TextCNN(rows, 2, [2], 8, 0, max_norm=0.5), Ragged(np.array([4, 5]), np.array([0, 2]))
    loop.fit(model, lambda batch: -model(program).sum(), np.arange(2), SETTINGS, CPU, 1)
    trained = model.embedding.weight.detach().numpy()
    assert not trained[0].any()
    assert (trained != rows).any(axis=1)[1:].tolist() == [False, False, False, True, True, False]
    assert model.output.weight.norm(dim=1).max() <= 0.5001
