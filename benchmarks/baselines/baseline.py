"""What every baseline declares, and the training step that they share."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from codevecs.datasets.encoded import Encoded
from codevecs.tasks.learners.classifier import classes_of
from codevecs.training.backend import Backend
from codevecs.training.optimiser import NesterovRMSProp, parameter_groups
from codevecs.training.settings import TrainingPlan


class Baseline(nn.Module, ABC):
    """A network and its dataset. `examples` is always an array of row numbers of that dataset's examples."""

    # Whether it gives our loss when it has our weights.
    is_same_function = True

    @abstractmethod
    def loss(self, examples: np.ndarray) -> Tensor:
        """The mean loss of a batch, as our model defines it."""

    @abstractmethod
    def copy_weights(self, ours: Any) -> None:
        """Take the weights of our model of the same task."""

    def after_step(self) -> None:
        """This runs after each update."""

    def tensor(self, values: np.ndarray) -> Tensor:
        """The integers, on the network's device."""
        return torch.tensor(values, dtype=torch.int64, device=next(self.parameters()).device)


class BaselineTrainer:
    """The usual PyTorch training step, with our plan's optimiser, clipping and weight decay."""

    def __init__(self, baseline: Baseline, plan: TrainingPlan, backend: Backend) -> None:
        self._baseline = baseline
        self._plan = plan
        self._backend = backend
        self._optimiser = _optimiser(baseline, plan)

    def step(self, examples: np.ndarray) -> None:
        self._optimiser.zero_grad()
        with self._backend.autocast():
            loss = self._baseline.loss(examples)
        loss.backward()
        if self._plan.clip_norm is not None:
            nn.utils.clip_grad_norm_(self._baseline.parameters(), self._plan.clip_norm)
        if self._plan.clip_value is not None:
            nn.utils.clip_grad_value_(self._baseline.parameters(), self._plan.clip_value)
        self._optimiser.step()
        self._baseline.after_step()


def _optimiser(baseline: Baseline, plan: TrainingPlan) -> torch.optim.Optimizer:
    parameters = parameter_groups(baseline)
    if not plan.decay_embeddings:
        embeddings, _ = parameters
        embeddings["weight_decay"] = 0
    match plan.optimiser:
        case "adam":
            return torch.optim.Adam(parameters, plan.learning_rate, weight_decay=plan.weight_decay, fused=True)
        case "adamax":
            return torch.optim.Adamax(parameters, plan.learning_rate, weight_decay=plan.weight_decay)
        case "sgd":
            return torch.optim.SGD(parameters, plan.learning_rate, weight_decay=plan.weight_decay, fused=True)
        case "rmsprop":
            # PyTorch's RMSprop has no Nesterov momentum.
            return NesterovRMSProp(parameters, plan.learning_rate)


def class_numbers(data: Encoded) -> np.ndarray:
    """The class of each example, numbered as our classifiers number them."""
    return classes_of(data).get_indexer(data.examples["label"])


def similar_lengths(lengths: np.ndarray, size: int) -> list[np.ndarray]:
    """Split a batch's rows into groups of this size and of similar length, each of which needs little padding."""
    shortest_first = np.argsort(lengths, kind="stable")
    return [shortest_first[start : start + size] for start in range(0, len(lengths), size)]
