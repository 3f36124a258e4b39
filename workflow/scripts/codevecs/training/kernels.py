"""What the networks' Numba kernels share. A kernel computes in float32, on arrays of float32 or of bfloat16.

PyTorch does the matrix products, and a kernel does all the small operations between two of them in one pass. The
compiler vectorises a kernel's innermost loop as long as it runs over one row and calls only the functions here.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numba import njit, types
from numba.extending import overload
from torch import Tensor

from codevecs.ragged import offsets_of
from codevecs.runtime.compiling import kernel_decorator
from codevecs.training.devices import round_up

# Sums may be reordered and products fused, but NaN still spreads, so that a run that diverges is noticed.
kernel = kernel_decorator(__file__, error_model="numpy", fastmath={"contract", "reassoc", "nsz"})

# A product's rows are rounded up to a multiple of this, because each new shape costs a compilation.
ROWS = 8

# Numba would widen a float32 to float64 beside a plain number.
ONE = np.float32(1)
_HALF = np.float32(0.5)

# Past this size, tanh(x) rounds to 1 in float32. Up to it, x * P(x**2) / Q(x**2) has a relative error of 2e-8.
# The coefficients of P and Q, highest power first, are a minimax fit by Lawson's reweighted least squares.
_TANH_LIMIT = np.float32(9)
_TANH_NUMERATOR = np.array([1.34198259e-8, 2.06612653e-5, 3.49899624e-3, 0.133839804, 1], np.float32)
_TANH_DENOMINATOR = np.array([7.80473098e-7, 3.29103864e-4, 2.5890207e-2, 0.467173019, 1], np.float32)

# Below this, exp(x) would leave the normal range of float32.
_EXP_LIMIT = np.float32(-87)
_LOG2_E = np.float32(np.log2(np.e))
# The Taylor series of 2**x, highest power first. From -0.5 to 0.5 it is as exact as float32.
_POWER_OF_TWO = np.array([np.log(2) ** power / math.factorial(power) for power in range(6, -1, -1)], np.float32)


def as_array(values: Tensor) -> np.ndarray:
    """The same memory, for a kernel. NumPy has no bfloat16, so its bits are shown as uint16."""
    values = values.detach()
    if values.dtype == torch.bfloat16:
        values = values.view(torch.uint16)
    return values.numpy()


def packed_steps(batch_sizes: Tensor) -> list[tuple[int, int, int]]:
    """For each step of a `PackedSequence`: its first position, the first of the next, and the rows of its product."""
    offsets = offsets_of(batch_sizes.numpy()).tolist()
    return [(start, end, round_up(end - start, ROWS)) for start, end in pairwise(offsets)]


def load(row: np.ndarray, index: int) -> np.float32:
    """In a kernel, `row[index]` as a float32."""
    raise NotImplementedError


def store(row: np.ndarray, index: int, value: np.float32) -> None:
    """In a kernel, `row[index] = value`, rounded to the row's format."""
    raise NotImplementedError


@overload(load)
def _load(row: Any, index: Any) -> Callable:
    def from_float32(row: Any, index: Any) -> Any:
        return row[np.uintp(index)]

    def from_bfloat16(row: Any, index: Any) -> Any:
        # A bfloat16 is the upper half of a float32.
        return np.uint32(np.uint32(row[np.uintp(index)]) << 16).view(np.float32)

    return from_bfloat16 if row.dtype == types.uint16 else from_float32


@overload(store)
def _store(row: Any, index: Any, value: Any) -> Callable:
    def to_float32(row: Any, index: Any, value: Any) -> None:
        row[np.uintp(index)] = value

    def to_bfloat16(row: Any, index: Any, value: Any) -> None:
        # Adding half of the last place that is kept rounds to the nearest.
        row[np.uintp(index)] = np.uint32(np.float32(value).view(np.uint32) + np.uint32(0x8000)) >> 16

    return to_bfloat16 if row.dtype == types.uint16 else to_float32


@njit(inline="always")
def _polynomial(coefficients: np.ndarray, x: np.float32) -> np.float32:
    value = coefficients[0]
    for power in range(1, len(coefficients)):
        value = value * x + coefficients[power]
    return value


@njit(inline="always")
def tanh(x: np.float32) -> np.float32:
    """The C library's tanh would keep a loop from being vectorised."""
    x = _TANH_LIMIT if x > _TANH_LIMIT else x
    x = -_TANH_LIMIT if x < -_TANH_LIMIT else x
    return x * _polynomial(_TANH_NUMERATOR, x * x) / _polynomial(_TANH_DENOMINATOR, x * x)


@njit(inline="always")
def exp(x: np.float32) -> np.float32:
    """For x up to 88. It is 2**whole * 2**rest, and the first factor is written as the exponent bits of a float32."""
    power = _LOG2_E * (_EXP_LIMIT if x < _EXP_LIMIT else x)
    whole = np.rint(power)
    return np.int32((np.int32(whole) + 127) << 23).view(np.float32) * _polynomial(_POWER_OF_TWO, power - whole)


@njit(inline="always")
def sigmoid(x: np.float32) -> np.float32:
    return _HALF + _HALF * tanh(_HALF * x)
