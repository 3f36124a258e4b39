"""The one training loop."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from codevecs.errors import InputError
from codevecs.training.runtime import Runtime

_POOL = 8  # batches whose examples are sorted by length together

History = list[dict[str, float]]


def batches(examples: np.ndarray, size: int, rng: np.random.Generator, lengths: np.ndarray | None) -> list[np.ndarray]:
    """Every example once, in batches of nearly equal size. With `lengths`, a batch needs little padding."""
    order, count = rng.permutation(examples), math.ceil(len(examples) / size)
    if lengths is None:
        return np.array_split(order, count)
    pools = np.array_split(order, math.ceil(count / _POOL))
    by_length = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
    parts = np.array_split(by_length, count)
    return [parts[index] for index in rng.permutation(count)]


def _optimiser(model: nn.Module, settings: Mapping[str, Any]) -> torch.optim.Optimizer:
    options = {"lr": settings["learning_rate"], "weight_decay": settings.get("weight_decay", 0)}
    if settings["optimiser"] == "adamax":
        return torch.optim.Adamax(model.parameters(), **options)
    kind = torch.optim.Adam if settings["optimiser"] == "adam" else torch.optim.SGD
    return kind(model.parameters(), fused=True, **options)


def learning_rate(settings: Mapping[str, Any], epoch: int) -> float:
    """Epochs count from 1."""
    if "decay" not in settings or epoch < settings["decay_from"]:
        return settings["learning_rate"]
    return settings["learning_rate"] * settings["decay"] ** (
        1 + (epoch - settings["decay_from"]) // settings["decay_every"]
    )


def fit(
    model: nn.Module,
    loss_of: Callable[[np.ndarray], Tensor],
    examples: np.ndarray,
    settings: Mapping[str, Any],
    runtime: Runtime,
    seed: int,
    validate: Callable[[], float] | None = None,
    lengths: np.ndarray | None = None,
) -> History:
    """Train, and leave the model at the epoch with the highest validation score, or else at the last.

    The order of the batches depends on the seed alone, so it is the same for every embedding.
    """
    optimiser, rng = _optimiser(model, settings), np.random.default_rng(seed)
    for parameter in model.parameters():
        # An embedding's sparse gradient is added into this, and no step allocates a table of its own.
        parameter.grad = torch.zeros_like(parameter)
    constrain = getattr(model, "constrain", lambda: None)
    history: History = []
    best_score, best_state = -math.inf, None
    steps = settings["epochs"] * math.ceil(len(examples) / settings["batch_size"])
    with tqdm(total=steps, unit="step", mininterval=30) as progress:
        for epoch in range(1, settings["epochs"] + 1):
            began, total = time.perf_counter(), torch.zeros((), device=runtime.device)
            optimiser.param_groups[0]["lr"] = learning_rate(settings, epoch)
            model.train()
            for batch in batches(examples, settings["batch_size"], rng, lengths):
                with runtime.precision():
                    loss = loss_of(batch)
                optimiser.zero_grad(set_to_none=False)
                loss.backward()
                if "clip" in settings:
                    nn.utils.clip_grad_norm_(model.parameters(), settings["clip"])
                optimiser.step()
                constrain()
                total += loss.detach() * len(batch)
                progress.update()
            if not total.isfinite():
                raise InputError(f"The loss was not finite in epoch {epoch}. Lower `learning_rate`.")
            model.eval()
            record = {"epoch": epoch, "loss": total.item() / len(examples)}
            if validate:
                record["validation"] = validate()
                if record["validation"] >= best_score:
                    best_score = record["validation"]
                    best_state = {name: value.clone() for name, value in model.state_dict().items()}
            history.append(record | {"seconds": time.perf_counter() - began})
            progress.write(", ".join(f"{key} {value:.4g}" for key, value in history[-1].items()))
    if best_state:
        model.load_state_dict(best_state)
    return history


def infer(
    function: Callable[[np.ndarray], Tensor],
    examples: np.ndarray,
    size: int,
    runtime: Runtime,
    lengths: np.ndarray | None = None,
) -> Tensor:
    """`function` of every example, in their order, on the CPU."""
    order = np.arange(len(examples)) if lengths is None else np.argsort(lengths[examples], kind="stable")
    with torch.no_grad(), runtime.precision():
        parts = [function(examples[order[start : start + size]]) for start in range(0, len(order), size)]
    return torch.cat(parts).cpu()[np.argsort(order)]
