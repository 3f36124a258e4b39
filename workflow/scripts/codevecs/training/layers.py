"""Layers that several models share, each faster on a CPU than PyTorch's nearest equivalent."""

import numpy as np
import torch
from torch import Tensor, nn

_MAX_MODE = 2


def embedding_layer(rows: np.ndarray) -> nn.Embedding:
    """Trainable, and started from `rows`. Row 0 pads: it is zero and stays so."""
    weight = torch.tensor(rows)
    weight[0] = 0
    return nn.Embedding.from_pretrained(weight, freeze=False, padding_idx=0, sparse=True)


def indices(values: np.ndarray, beside: Tensor) -> Tensor:
    return torch.as_tensor(values, dtype=torch.int64, device=beside.device)


def working_type(beside: Tensor) -> torch.dtype:
    """The type in which matrix products run at this point."""
    device = beside.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else beside.dtype


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """One 64-bit draw decides four elements, where `F.dropout` makes a draw for each."""
    if not training or not rate:
        return values
    count, dropped = values.numel(), round(rate * 2**16)
    draws = torch.empty((count + 3) // 4, dtype=torch.int64, device=values.device).random_(-(2**63), None)
    kept = draws.view(torch.int16)[:count].view(values.shape) >= dropped - 2**15
    return values * kept.view(torch.uint8).to(values.dtype).mul_(2**16 / (2**16 - dropped))


def tanh(values: Tensor) -> Tensor:
    """PyTorch's own takes several times as long as its sigmoid on a CPU."""
    return (2 * values).sigmoid() * 2 - 1


def segment_argmax(values: Tensor, starts: Tensor) -> Tensor:
    """For each run of rows and each column, the row that holds the largest value."""
    rows = torch.arange(len(values), device=values.device)
    return torch.embedding_bag(values.detach(), rows, starts, mode=_MAX_MODE)[3]
