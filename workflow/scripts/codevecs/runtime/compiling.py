"""Compile Numba kernels that call functions from another file, and cache them safely."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit


def kernel_decorator(shared_file: str, **options: Any) -> Callable[[Callable], Any]:
    """Numba's `njit` with these options, and a cache that also notices an edit to `shared_file`.

    Numba watches only a kernel's own file. It names the cached code after the kernel, so the name gets a checksum.
    """
    checksum = zlib.crc32(Path(shared_file).read_bytes())

    def compile_kernel(function: Callable) -> Any:
        function.__qualname__ += f"_{checksum:08x}"
        return njit(cache=True, **options)(function)

    return compile_kernel
