"""Layers that several models share. Each is faster on a CPU than PyTorch's nearest equivalent."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.training import devices


class SparseEmbedding(nn.Embedding):
    """An embedding whose gradient is sparse on a CPU, so that no step has to allocate a whole table of zeros.

    Autograd adds the sparse gradient into a dense one that the `Updater` keeps, so any optimiser can use it.
    """

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weight, self.padding_idx, sparse=not devices.accelerated(self.weight))


def embedding_layer(vectors: np.ndarray) -> SparseEmbedding:
    """A trainable embedding that starts from these vectors. Row 0 is for padding: it is zero and stays so."""
    weight = torch.tensor(vectors)
    weight[0] = 0
    return SparseEmbedding.from_pretrained(weight, freeze=False, padding_idx=0)


def autocast_dtype(beside: Tensor) -> torch.dtype:
    """The type in which a matrix product with this tensor would run at this point."""
    device_type = "cpu" if beside.is_cpu else "cuda"
    if torch.is_autocast_enabled(device_type):
        return torch.get_autocast_dtype(device_type)
    return beside.dtype


def no_autocast(beside: Tensor) -> torch.autocast:
    """Inside this, products on this tensor's device run in the type of their arguments."""
    return torch.autocast("cpu" if beside.is_cpu else "cuda", enabled=False)


def dropout_mask(shape: Sequence[int], rate: float, like: Tensor, generator: torch.Generator | None = None) -> Tensor:
    """A mask that is zero at this rate and has a mean of 1.

    `F.dropout` draws a random number for each element. Here one 64-bit draw decides four elements, with 16 bits each.
    """
    count = math.prod(shape)
    draws = torch.empty((count + 3) // 4, dtype=torch.int64, device=like.device)
    draws.random_(-(2**63), None, generator=generator)
    # Of the 2**16 values of an int16, this many of the lowest drop their element.
    dropping = round(rate * 2**16)
    kept = draws.view(torch.int16)[:count].view(*shape) >= dropping - 2**15
    return kept.view(torch.uint8).to(like.dtype).mul_(2**16 / (2**16 - dropping))


def dropout(
    values: Tensor,
    rate: float,
    training: bool,
    shape: Sequence[int] | None = None,
    generator: torch.Generator | None = None,
) -> Tensor:
    """Dropout. If `shape` is given, the mask has that shape and is broadcast against `values`."""
    if not training or rate == 0:
        return values
    return values * dropout_mask(shape or values.shape, rate, values, generator)


class LSTMOutput(NamedTuple):
    states: Tensor  # (steps, batch, hidden): the hidden state after every step
    hidden: Tensor  # (1, batch, hidden): the hidden state after the last step
    cell: Tensor  # (1, batch, hidden): the cell state after the last step


def lstm(inputs: Tensor, weights: Sequence[Tensor], state: Sequence[Tensor] | None = None) -> LSTMOutput:
    """Run one fused LSTM layer over `inputs`, which is (steps, batch, features).

    `weights` stands for the four parameters of an `nn.LSTM`, in their order, so a caller may alter them first.
    `state` is the starting hidden state and cell state, which are zeros by default.
    """
    # On a GPU the layer runs in float32. Autocast may give cuDNN float16, in which small gradients vanish.
    inputs = inputs.to(torch.float32 if devices.accelerated(inputs) else autocast_dtype(inputs))
    if state is None:
        weight_hh = weights[1]
        zeros = inputs.new_zeros(1, inputs.shape[1], weight_hh.shape[1])
        state = [zeros, zeros]
    with torch.autocast("cuda", enabled=False):
        outputs = torch.lstm(
            inputs,
            [part.to(inputs.dtype) for part in state],
            list(weights),
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=torch.is_grad_enabled(),
            bidirectional=False,
            batch_first=False,
        )
    return LSTMOutput(*outputs)
