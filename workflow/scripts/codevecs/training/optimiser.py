"""What happens to the weights after a backward pass: clipping, weight decay, the optimiser's step and averaging."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from codevecs.training.settings import TrainingPlan


class NesterovRMSProp(torch.optim.Optimizer):
    """RMSProp with Nesterov momentum. The defaults are those of Allamanis et al. (2016).

    A step overwrites the gradients, which saves a copy of each.
    """

    def __init__(self, params: Any, lr: float, alpha: float = 0.99, momentum: float = 0.87, eps: float = 1e-10) -> None:
        super().__init__(params, {"lr": lr, "alpha": alpha, "momentum": momentum, "eps": eps})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for parameter in group["params"]:
                state = self.state[parameter]
                if not state:
                    state["square_avg"] = torch.zeros_like(parameter)
                    state["velocity"] = torch.zeros_like(parameter)
                square_avg = state["square_avg"].lerp_(parameter.grad.square(), 1 - group["alpha"])
                update = parameter.grad.mul_((square_avg + group["eps"]).rsqrt_()).mul_(group["lr"])
                velocity = state["velocity"].mul_(group["momentum"]).add_(update)
                parameter.sub_(update).sub_(velocity, alpha=group["momentum"])


def parameter_groups(model: nn.Module) -> list[dict[str, Any]]:
    """Two groups for an optimiser: the model's embedding tables, and all its other parameters."""
    tables = [module.weight for module in model.modules() if isinstance(module, nn.Embedding)]
    others = [parameter for parameter in model.parameters() if all(parameter is not table for table in tables)]
    return [{"name": "embeddings", "params": tables}, {"name": "others", "params": others}]


def decayed_parameters(model: nn.Module, plan: TrainingPlan) -> list[Tensor]:
    """The parameters that the plan's weight decay applies to."""
    embeddings, others = (group["params"] for group in parameter_groups(model))
    return embeddings + others if plan.decay_embeddings else others


def make_optimiser(model: nn.Module, plan: TrainingPlan) -> torch.optim.Optimizer:
    groups = parameter_groups(model)
    match plan.optimiser:
        case "adam":
            return torch.optim.Adam(groups, plan.learning_rate, fused=True)
        case "adamax":
            return torch.optim.Adamax(groups, plan.learning_rate)
        case "sgd":
            return torch.optim.SGD(groups, plan.learning_rate)
        case "rmsprop":
            return NesterovRMSProp(groups, plan.learning_rate)


class Updater:
    """Turns a model's gradients into an update of its weights, as a training plan says."""

    def __init__(self, model: nn.Module, plan: TrainingPlan) -> None:
        self.optimiser = make_optimiser(model, plan)
        self._plan = plan
        self._parameters: list[Tensor] = list(model.parameters())
        self._decayed = decayed_parameters(model, plan)
        # Every backward pass adds into these dense gradients, which are zeroed and never freed. So a sparse gradient
        # needs no new table at each step, and a CUDA graph always finds the gradients at the same address.
        self._gradients = [torch.zeros_like(parameter) for parameter in self._parameters]
        for parameter, gradient in zip(self._parameters, self._gradients, strict=True):
            parameter.grad = gradient

    @torch.no_grad()
    def step(self, learning_rate: float) -> None:
        """Update the weights, and zero the gradients for the next batch."""
        if self._plan.clip_norm is not None:
            nn.utils.clip_grad_norm_(self._parameters, self._plan.clip_norm)
        if self._plan.clip_value is not None:
            nn.utils.clip_grad_value_(self._parameters, self._plan.clip_value)
        if self._plan.weight_decay:
            # This works in place, whereas the `weight_decay` of PyTorch's SGD and Adamax copies every gradient.
            gradients: list[Any] = [parameter.grad for parameter in self._decayed]
            torch._foreach_add_(gradients, self._decayed, alpha=self._plan.weight_decay)
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate
        self.optimiser.step()
        torch._foreach_zero_(self._gradients)

    def state_dict(self) -> dict[str, Any]:
        """The optimiser's state, on the CPU."""
        saved = self.optimiser.state_dict()
        saved["state"] = {
            parameter: {name: tensor.cpu() for name, tensor in state.items()}
            for parameter, state in saved["state"].items()
        }
        return saved

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self.optimiser.load_state_dict(saved)


class WeightAverage:
    """The running mean of a model's weights, as in averaged SGD. It does nothing until it is started."""

    def __init__(self, model: nn.Module) -> None:
        self._weights = [parameter.detach() for parameter in model.parameters()]
        self._means: list[Tensor] = []
        self._count = 0

    def start(self) -> None:
        """Average the weights from the next step on. A second call changes nothing."""
        if not self._means:
            self._means = [weight.clone() for weight in self._weights]

    def update(self) -> None:
        if self._means:
            self._count += 1
            torch._foreach_lerp_(self._means, self._weights, 1 / self._count)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Inside this, the model has the mean weights in place of its own."""
        self._swap()
        yield
        self._swap()

    def _swap(self) -> None:
        if not self._means:
            return
        for weight, mean in zip(self._weights, self._means, strict=True):
            own = weight.clone()
            weight.copy_(mean)
            mean.copy_(own)

    def state_dict(self) -> dict[str, Any]:
        return {"means": [mean.cpu() for mean in self._means], "count": self._count}

    def load_state_dict(self, saved: dict[str, Any]) -> None:
        self._means = [mean.to(self._weights[0].device) for mean in saved["means"]]
        self._count = saved["count"]
