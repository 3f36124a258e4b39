"""The device and the number format that a job's model runs in."""

import ctypes
import itertools
import os
import platform
import tempfile
import warnings
from dataclasses import dataclass, field
from pathlib import Path

import torch

from codevecs.errors import InputError
from codevecs.runtime.checkpoint import Checkpoint
from codevecs.runtime.machine import Machine

# Two options of glibc's `mallopt`, as malloc.h numbers them.
_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4


@dataclass(frozen=True)
class Backend:
    """What `start_backend` has made of a job's `Machine`."""

    device: torch.device
    bfloat16: bool
    cuda_graphs: bool = False
    checkpoint: Checkpoint = field(default_factory=Checkpoint)

    def autocast(self) -> torch.autocast:
        """Inside this, matrix products run in bfloat16 if the device has it. Parameters stay in float32."""
        # A CUDA graph has to cast the weights anew at each replay, so it cannot use autocast's cache.
        use_cache = not self.cuda_graphs
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=use_cache)

    def facts(self) -> dict[str, str]:
        return {"device": self.device.type, "precision": "bfloat16" if self.bfloat16 else "float32"}


def start_backend(machine: Machine, seed: int) -> Backend:
    """Seed PyTorch, tune this process for training, and choose the device. Call it before building the model."""
    _keep_freed_memory()
    torch.manual_seed(seed)
    # Vanishing gradients and moments reach the denormal range, where arithmetic is many times slower.
    torch.set_flush_denormal(True)
    if machine.device.startswith("cuda") or (machine.device == "auto" and torch.cuda.is_available()):
        return _start_gpu(machine)
    capabilities = torch.cpu.get_capabilities()
    bfloat16 = bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return Backend(torch.device("cpu"), bfloat16, checkpoint=machine.checkpoint)


def _keep_freed_memory() -> None:
    """By default glibc returns each large tensor to the kernel, and page faults then double the time of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)


def _start_gpu(machine: Machine) -> Backend:
    if not torch.cuda.is_available():
        raise InputError(f"config.device is {machine.device!r}, and this PyTorch sees no GPU. Set `device: cpu`.")
    card = _choose_card(machine.device)
    if machine.deterministic:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    torch.cuda.set_device(card)
    # Copying these small weights for cuDNN at each step costs next to nothing.
    warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")
    return Backend(
        torch.device("cuda", card),
        bfloat16=torch.cuda.is_bf16_supported(including_emulation=False),
        cuda_graphs=machine.cuda_graphs and not machine.deterministic,
        checkpoint=machine.checkpoint,
    )


def _choose_card(device: str) -> int:
    """The card that the config names. If it names none, jobs that run side by side are spread over the cards."""
    named = torch.device(device.replace("auto", "cuda")).index
    if named is not None:
        return named
    cards = torch.cuda.device_count()
    if cards == 1:
        return 0
    return take_slot(Path(tempfile.gettempdir(), f"codevecs-gpus-{os.getuid()}")) % cards


def take_slot(folder: Path) -> int:
    """The lowest number that no running job holds. This process holds it, as a lock on a file, until it ends."""
    import fcntl

    folder.mkdir(exist_ok=True)
    for slot in itertools.count():
        file = os.open(folder / str(slot), os.O_CREAT | os.O_WRONLY)
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            os.close(file)
    return slot
