"""The few ways in which a model's work differs between a CPU and a GPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

Arrays = Sequence[np.ndarray]  # of integers: all that a step needs to know about its batch


def accelerated(beside: Tensor) -> bool:
    return not beside.is_cpu


def padded_size(count: int, step: int, beside: Tensor) -> int:
    """Each new shape costs a kernel compilation on a CPU, and a graph on a GPU, which gets four sizes an octave."""
    if accelerated(beside):
        step = max(step, 4, 2 ** max(int(count).bit_length() - 3, 0))
    return -(-int(count) // step) * step


def pack(arrays: Arrays, device: torch.device) -> Tensor:
    """End to end, so that one copy takes them to the device. The host does not wait for it."""
    flat = torch.from_numpy(np.concatenate([array.ravel() for array in arrays], dtype=np.int64))
    return (flat.pin_memory() if device.type == "cuda" else flat).to(device, non_blocking=True)


def unpack(flat: Tensor, arrays: Arrays) -> list[Tensor]:
    parts = flat.split([array.size for array in arrays])
    return [part.view(array.shape) for part, array in zip(parts, arrays, strict=True)]


def send(arrays: Arrays, beside: Tensor) -> list[Tensor]:
    return unpack(pack(arrays, beside.device), arrays)
