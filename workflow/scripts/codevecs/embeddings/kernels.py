"""What the Numba training kernels share: aligned tables, prefetching, and lock-free threads."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

LINE = 16  # float32 values in a cache line
Work = TypeVar("Work")


def table(rows: int, width: int) -> np.ndarray:
    """Zeros, with each row padded to start on a cache line."""
    stride = -(-width // LINE) * LINE
    buffer = np.zeros(rows * stride + LINE, np.float32)
    skip = -buffer.ctypes.data // 4 % LINE
    return buffer[skip : skip + rows * stride].reshape(rows, stride)


@intrinsic
def _prefetch(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_writing, keep_close, data = map(cgutils.int32_t, (1, 3, 1))
        builder.call(function, [builder.inttoptr(arguments[0], cgutils.voidptr_t), for_writing, keep_close, data])

    return types.void(types.intp), generate


@njit(inline="always")
def prefetch_row(matrix: np.ndarray, row: int) -> None:
    """Rows are visited at random, so without this a kernel mostly waits for memory."""
    start = np.intp(matrix.ctypes.data) + row * matrix.strides[0]
    for offset in range(0, matrix.strides[0], 4 * LINE):
        _prefetch(start + offset)  # type: ignore[call-arg]


def sum_in_threads(function: Callable[[Work], np.ndarray], work: Iterable[Work], threads: int) -> np.ndarray:
    """The threads update shared tables without locks, as the original programs do. One thread repeats exactly."""
    with ThreadPoolExecutor(threads) as pool:
        return np.sum(list(pool.map(function, work)), axis=0)
