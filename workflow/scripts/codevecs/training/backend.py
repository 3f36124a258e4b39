"""The device and the number format that a job's model runs in."""

import os
import platform
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import torch

from codevecs.errors import InputError
from codevecs.runtime.checkpoint import Checkpoint
from codevecs.runtime.machine import Machine
from codevecs.training.cards import choose_card


@dataclass(frozen=True)
class Backend:
    """What `start_backend` has made of a job's `Machine`."""

    device: torch.device
    bfloat16: bool
    cuda_graphs: bool = False
    checkpoint: Checkpoint = field(default_factory=Checkpoint)

    def autocast(self) -> torch.autocast:
        """Inside this, matrix products run in the chosen number format. Parameters stay in float32."""
        # A CUDA graph has to cast the weights anew at each replay, so it cannot use autocast's cache.
        use_cache = not self.cuda_graphs
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=use_cache)

    def facts(self) -> dict[str, str]:
        return {"device": self.device.type, "precision": "bfloat16" if self.bfloat16 else "float32"}


def start_backend(machine: Machine, seed: int) -> Backend:
    """Seed PyTorch and choose the device. Call it before building the model."""
    torch.manual_seed(seed)
    card = choose_card(machine.device)
    if card is not None:
        return _start_gpu(machine, card)
    capabilities = torch.cpu.get_capabilities()
    has_bfloat16 = bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return Backend(torch.device("cpu"), _uses_bfloat16(machine, has_bfloat16), checkpoint=machine.checkpoint)


def _uses_bfloat16(machine: Machine, has_bfloat16: bool) -> bool:
    """Scores that are compared must share a number format, whichever node of a cluster computes each."""
    precision: str = machine.precision
    if precision == "auto":
        precision = "bfloat16" if has_bfloat16 else "float32"
        if machine.agree_on_precision is not None:
            precision = machine.agree_on_precision(precision)
    if precision == "bfloat16" and not has_bfloat16:
        why = "Earlier results were computed in" if machine.precision == "auto" else "config.precision is"
        raise InputError(
            f"{why} bfloat16, which this job's device on {platform.node()} lacks. Run on devices that have it, or set "
            "`precision: float32`, which works on any device and trains every network again."
        )
    return precision == "bfloat16"


def _start_gpu(machine: Machine, card: int) -> Backend:
    if machine.deterministic:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    torch.cuda.set_device(card)
    # Copying these small weights for cuDNN at each step costs next to nothing.
    warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")
    return Backend(
        torch.device("cuda", card),
        bfloat16=_uses_bfloat16(machine, torch.cuda.is_bf16_supported(including_emulation=False)),
        cuda_graphs=machine.cuda_graphs and not machine.deterministic,
        checkpoint=machine.checkpoint,
    )


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """Vanishing gradients and moments reach the denormal range, where arithmetic is many times slower.

    The setting changes all arithmetic in this thread, so a program that calls the API gets its own back.
    """
    were_flushed = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(were_flushed)
