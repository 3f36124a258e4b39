"""The update rules. They use PyTorch's functional forms, since its optimiser classes take a second to import."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adam import adam
from torch.optim.adamax import adamax

_ADAM: dict[str, Any] = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8, "maximize": False}
_SQUARES, _MOMENTUM, _EPSILON = 0.99, 0.87, 1e-10  # of Allamanis et al.'s RMSProp


def learning_rate(settings: Mapping[str, Any], epoch: int) -> float:
    """Epochs count from 1."""
    if "decay" not in settings or epoch < settings["decay_from"]:
        return settings["learning_rate"]
    return settings["learning_rate"] * settings["decay"] ** (
        1 + (epoch - settings["decay_from"]) // settings["decay_every"]
    )


class Optimiser:
    def __init__(self, model: nn.Module, settings: Mapping[str, Any]) -> None:
        self.settings, self._parameters = settings, list(model.parameters())
        self.weights = [parameter.detach() for parameter in self._parameters]
        # Every backward pass adds into these, so no step allocates a table of its own.
        self.gradients = list(map(torch.zeros_like, self.weights))
        for parameter, gradient in zip(self._parameters, self.gradients, strict=True):
            parameter.grad = gradient
        kind = settings["optimiser"]
        self._state: dict[str, list[Tensor]] = {
            "first": [torch.zeros_like(weight) for weight in self.weights if kind != "sgd"],
            "second": [torch.zeros_like(weight) for weight in self.weights if kind != "sgd"],
            "steps": [torch.zeros((), device=weight.device if kind == "adam" else "cpu") for weight in self.weights],
            "means": [],
        }
        self._averaged = 0

    def saved(self) -> tuple[dict[str, list[Tensor]], int]:
        return {key: [one.cpu() for one in tensors] for key, tensors in self._state.items()}, self._averaged

    def restore(self, state: dict[str, list[Tensor]], averaged: int) -> None:
        if state["means"]:
            self.start_averaging()
        for key, tensors in state.items():
            for own, saved in zip(self._state[key], tensors, strict=True):
                own.copy_(saved)
        self._averaged = averaged

    def step(self, rate: float) -> None:
        """Use up the gradients."""
        settings, weights, gradients, state = self.settings, self.weights, self.gradients, self._state
        if "clip" in settings:
            nn.utils.clip_grad_norm_(self._parameters, settings["clip"])
        if "clip_value" in settings:
            nn.utils.clip_grad_value_(self._parameters, settings["clip_value"])
        if settings.get("weight_decay"):
            torch._foreach_add_(gradients, weights, alpha=settings["weight_decay"])
        options = {"lr": rate, "weight_decay": 0, "state_steps": state["steps"], **_ADAM}
        first, second = state["first"], state["second"]
        if settings["optimiser"] == "adam":
            adam(weights, gradients, first, second, [], fused=True, amsgrad=False, **options)
        elif settings["optimiser"] == "adamax":
            adamax(weights, gradients, first, second, **options)
        elif settings["optimiser"] == "rmsprop":
            self._nesterov_rmsprop(rate)
        else:
            torch._foreach_add_(weights, gradients, alpha=-rate)
        torch._foreach_zero_(gradients)
        if state["means"]:
            self._averaged += 1
            torch._foreach_lerp_(state["means"], weights, 1 / self._averaged)

    def _nesterov_rmsprop(self, rate: float) -> None:
        for weight, gradient, squares, velocity in zip(
            self.weights, self.gradients, self._state["first"], self._state["second"], strict=True
        ):
            squares.lerp_(gradient.square(), 1 - _SQUARES)
            update = gradient.mul_((squares + _EPSILON).rsqrt_()).mul_(rate)
            weight.sub_(update).sub_(velocity.mul_(_MOMENTUM).add_(update), alpha=_MOMENTUM)

    def start_averaging(self) -> None:
        """Keep the mean of the weights from here on. Once started, this goes on."""
        self._state["means"] = self._state["means"] or [weight.clone() for weight in self.weights]

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """Inside this the model has the mean weights, if any are kept."""
        self._swap()
        yield
        self._swap()

    def _swap(self) -> None:
        for weight, mean in zip(self.weights, self._state["means"], strict=False):
            raw = weight.clone()
            weight.copy_(mean)
            mean.copy_(raw)
