"""What the Numba training kernels share: aligned tables, prefetching, and threads that take no locks."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from codevecs.runtime.compiling import kernel_decorator

_FLOAT_BYTES = 4
_CACHE_LINE_BYTES = 64
_CACHE_LINE_FLOATS = _CACHE_LINE_BYTES // _FLOAT_BYTES

Work = TypeVar("Work")

training_kernel = kernel_decorator(__file__, nogil=True, fastmath=True, error_model="numpy")


def aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A float32 table of zeros whose rows each start on a cache line. To that end, its width is rounded up."""
    padded_width = width + -width % _CACHE_LINE_FLOATS
    size = rows * padded_width
    buffer = np.zeros(size + _CACHE_LINE_FLOATS, np.float32)
    bytes_to_next_line = -buffer.ctypes.data % _CACHE_LINE_BYTES
    start = bytes_to_next_line // _FLOAT_BYTES
    return buffer[start : start + size].reshape(rows, padded_width)


@intrinsic
def _prefetch(typing_context: Any, address: Any) -> Any:
    """Ask the processor to load the cache line at an address. Numba has no such function, so this emits LLVM's."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        integer = cgutils.int32_t
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, integer, integer, integer])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        for_reading = integer(0)
        # The second-level cache can wait for more lines at once than the first.
        second_level = integer(2)
        data_cache = integer(1)
        builder.call(function, [pointer, for_reading, second_level, data_cache])

    return types.void(types.intp), generate


@njit(inline="always")
def prefetch_row(table: np.ndarray, row: int) -> None:
    """Start loading a row that will be needed soon. Kernels visit rows at random, and would mostly wait for memory."""
    start = np.intp(table.ctypes.data) + row * table.strides[0]
    for offset in range(0, table.strides[0], _CACHE_LINE_BYTES):
        _prefetch(start + offset)  # type: ignore[call-arg]


def sum_in_threads(function: Callable[[Work], Any], work: Iterable[Work], threads: int) -> Any:
    """Call a function on each piece of work, and add up the numbers, or the tuples of numbers, that it returns.

    The threads update shared tables without locks, as the original programs do. So only one thread repeats exactly.
    """
    with ThreadPoolExecutor(threads) as pool:
        return np.sum(list(pool.map(function, work)), axis=0)
