"""The device and the number format that a job's model runs in."""

import ctypes
import os
import platform
import tempfile
import warnings
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import torch

from codevecs.errors import InputError
from codevecs.runtime.checkpoint import Checkpoint
from codevecs.runtime.machine import Machine

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    bfloat16: bool
    graphs: bool = False
    checkpoint: Checkpoint = field(default_factory=Checkpoint)

    def precision(self) -> torch.autocast:
        """Matrix products run in bfloat16 inside this; parameters and their updates stay in float32."""
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16, cache_enabled=not self.graphs)

    def facts(self) -> dict[str, str]:
        return {"device": self.device.type, "precision": "bfloat16" if self.bfloat16 else "float32"}


def take_slot(folder: Path) -> int:
    """The lowest number that no running job holds. This process holds it until it ends."""
    import fcntl

    folder.mkdir(exist_ok=True)
    for slot in count():
        file = os.open(folder / str(slot), os.O_CREAT | os.O_WRONLY)
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            os.close(file)
    return slot


def _start_gpu(machine: Machine) -> Runtime:
    if not torch.cuda.is_available():
        raise InputError(f"config.device is {machine.device!r}, and this PyTorch sees no GPU. Set `device: cpu`.")
    card, cards = torch.device(machine.device.replace("auto", "cuda")).index, torch.cuda.device_count()
    if card is None:  # the jobs that run side by side are dealt out over the cards
        card = take_slot(Path(tempfile.gettempdir(), f"codevecs-gpus-{os.getuid()}")) % cards if cards > 1 else 0
    if machine.deterministic:
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    torch.cuda.set_device(card)
    # Copying these small weights for cuDNN at each step costs next to nothing.
    warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous chunk")
    graphs = machine.cuda_graphs and not machine.deterministic
    return Runtime(torch.device("cuda", card), torch.cuda.is_bf16_supported(False), graphs, machine.checkpoint)


def start(machine: Machine, seed: int) -> Runtime:
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor goes back to the kernel when freed, and page faults then double a step's time.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
    torch.manual_seed(seed)
    # Vanishing gradients and moments reach the denormal range, where arithmetic is many times slower.
    torch.set_flush_denormal(True)
    if machine.device.startswith("cuda") or (machine.device == "auto" and torch.cuda.is_available()):
        return _start_gpu(machine)
    native = torch.cpu.get_capabilities()
    bfloat16 = bool(native.get("avx512_bf16") or native.get("amx_bf16"))
    return Runtime(torch.device("cpu"), bfloat16, checkpoint=machine.checkpoint)
