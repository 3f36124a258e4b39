"""Layers that several models share, each faster on a CPU than PyTorch's nearest equivalent."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.training import devices


class Table(nn.Embedding):
    """On a CPU the gradient is sparse, and the loop adds it into a dense one that no step has to allocate."""

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weight, self.padding_idx, sparse=not devices.accelerated(self.weight))


def embedding_layer(rows: np.ndarray) -> Table:
    """Trainable, and started from `rows`. Row 0 pads: it is zero and stays so."""
    weight = torch.tensor(rows)
    weight[0] = 0
    return Table.from_pretrained(weight, freeze=False, padding_idx=0)


def working_type(beside: Tensor) -> torch.dtype:
    """The type in which matrix products run at this point."""
    device = "cpu" if beside.is_cpu else "cuda"
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else beside.dtype


def exact(beside: Tensor) -> torch.autocast:
    """Inside this, products run in the type of their arguments."""
    return torch.autocast("cpu" if beside.is_cpu else "cuda", enabled=False)


def mask(shape: Sequence[int], rate: float, like: Tensor) -> Tensor:
    """Zeros at this rate, and a mean of 1. One 64-bit draw decides four elements; `F.dropout` draws for each."""
    count, dropped = int(np.prod(shape)), round(rate * 2**16)
    draws = torch.empty((count + 3) // 4, dtype=torch.int64, device=like.device).random_(-(2**63), None)
    kept = draws.view(torch.int16)[:count].view(*shape) >= dropped - 2**15
    return kept.view(torch.uint8).to(like.dtype).mul_(2**16 / (2**16 - dropped))


def dropout(values: Tensor, rate: float, training: bool, shape: Sequence[int] | None = None) -> Tensor:
    """With a `shape`, that is the shape of the mask, which is broadcast against `values`."""
    return values * mask(shape or values.shape, rate, values) if training and rate else values


def tanh(values: Tensor) -> Tensor:
    """PyTorch's own takes several times as long as its sigmoid on a CPU."""
    return values.tanh() if devices.accelerated(values) else (2 * values).sigmoid() * 2 - 1


def lstm(values: Tensor, weights: Sequence[Tensor], state: Sequence[Tensor] | None = None) -> tuple[Tensor, ...]:
    """One fused layer, from the four parameters of an `nn.LSTM`. Gives every `h`, the last `h` and the last `c`.

    On a GPU it runs in float32: autocast may give cuDNN float16, in which small gradients vanish.
    """
    values = values.float() if devices.accelerated(values) else values.to(working_type(values))
    zeros = values.new_zeros(1, values.shape[1], weights[1].shape[1])
    start = [part.to(values.dtype) for part in state] if state else [zeros, zeros]
    with torch.autocast("cuda", enabled=False):
        return torch.lstm(values, start, list(weights), True, 1, 0.0, torch.is_grad_enabled(), False, False)
