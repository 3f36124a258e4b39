"""The device and the number format that a job's model runs in."""

import ctypes
import platform
from dataclasses import dataclass

import torch

from codevecs.errors import InputError

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    bfloat16: bool

    def precision(self) -> torch.autocast:
        """Matrix products run in bfloat16 inside this; parameters and their updates stay in float32."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def facts(self) -> dict[str, str]:
        return {"device": self.device.type, "precision": "bfloat16" if self.bfloat16 else "float32"}


def start(device: str, seed: int) -> Runtime:
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    elif device != "cpu" and not torch.cuda.is_available():
        raise InputError(f"config.device is {device!r}, and this PyTorch sees no GPU.")
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor goes back to the kernel when freed, and page faults then double a step's time.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    torch.manual_seed(seed)
    # Vanishing gradients and moments reach the denormal range, where arithmetic is many times slower.
    torch.set_flush_denormal(True)
    native = torch.cpu.get_capabilities()
    return Runtime(torch.device(device), device == "cpu" and bool(native.get("avx512_bf16") or native.get("amx_bf16")))
