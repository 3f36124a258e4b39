"""How examples are split into batches, and how a batch gets to the device.

A model's `prepare` does all the index arithmetic in NumPy, and returns a batch: a named tuple whose fields are arrays
of integers, lists of such arrays, or other batches. `send` gives back the same named tuple with tensors in it.
"""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

# The type of a batch's fields. A `Batch[np.ndarray]` is on the host, and a `Batch[Tensor]` is on the device.
Array = TypeVar("Array", np.ndarray, Tensor)

# The examples of this many batches are sorted by length together. Sorting all would give every epoch the same batches.
_BATCHES_PER_POOL = 8


def shuffled_batches(
    examples: np.ndarray, batch_size: int, lengths: np.ndarray | None, rng: np.random.Generator
) -> list[np.ndarray]:
    """Split the examples into the batches of one epoch, which are of nearly equal size.

    If `lengths` is given, examples of similar length share a batch, so that it needs little padding.
    """
    shuffled = rng.permutation(examples)
    count = math.ceil(len(examples) / batch_size)
    if lengths is None:
        return np.array_split(shuffled, count)
    pools = np.array_split(shuffled, math.ceil(count / _BATCHES_PER_POOL))
    by_length = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
    batches = np.array_split(by_length, count)
    return [batches[index] for index in rng.permutation(count)]


def send(batch: Any, device: torch.device) -> Any:
    """The same batch, with an int64 tensor on the device in place of each array."""
    return unpack(pack(batch, device), batch)


def shapes_of(batch: Any) -> tuple[tuple[int, ...], ...]:
    return tuple(array.shape for array in _arrays_of(batch))


def pack(batch: Any, device: torch.device) -> Tensor:
    """Lay a batch's arrays end to end, so that one copy takes them to the device. The host does not wait for it."""
    packed = torch.from_numpy(np.concatenate([array.ravel() for array in _arrays_of(batch)], dtype=np.int64))
    if device.type == "cuda":
        packed = packed.pin_memory()
    return packed.to(device, non_blocking=True)


def unpack(packed: Tensor, batch: Any) -> Any:
    """Undo `pack`. The tensors of the result are views of `packed`."""
    pieces = packed.split([array.size for array in _arrays_of(batch)])
    return _refill(batch, iter(pieces))


def _arrays_of(batch: Any) -> list[np.ndarray]:
    if isinstance(batch, np.ndarray):
        return [batch]
    return [array for field in batch for array in _arrays_of(field)]


def _refill(batch: Any, pieces: Iterator[Tensor]) -> Any:
    """Copy the structure of a batch, and put the next of `pieces` in the place of each array."""
    if isinstance(batch, np.ndarray):
        return next(pieces).view(batch.shape)
    fields = [_refill(field, pieces) for field in batch]
    if isinstance(batch, list):
        return fields
    return type(batch)(*fields)
