"""Which GPU a job runs on, and why it cannot run on one."""

import itertools
import os
import re
import tempfile
from pathlib import Path

import torch

from codevecs.errors import InputError
from codevecs.runtime.progress import LOGGER

# PyTorch lists its builds as `sm_86` for machine code, and as `compute_86` for code that the driver compiles.
_BUILD = re.compile(r"(?P<kind>sm|compute)_(?P<major>\d+)(?P<minor>\d)[a-z]?")


def choose_card(device: str) -> int | None:
    """The card for the config's `device`, or None for the CPU. Jobs that run side by side are spread over the cards."""
    if device == "cpu":
        return None
    if not torch.cuda.is_available():
        if device == "auto":
            if _driver_is_too_old():
                LOGGER.warning("This job runs on the CPU, because %s.", _why_no_card())
            return None
        raise InputError(f"config.device is {device!r}, but {_why_no_card()}, or set `device: cpu`.")

    cards = _cards_meant_by(device)
    usable = [card for card in cards if _has_kernels(card)]
    if not usable:
        if device == "auto":
            LOGGER.warning("This job runs on the CPU, because %s.", _why_no_kernels(cards[0]))
            return None
        raise InputError(f"config.device is {device!r}, but {_why_no_kernels(cards[0])}, or set `device: cpu`.")
    if len(usable) == 1:
        return usable[0]
    return usable[take_slot(Path(tempfile.gettempdir(), f"codevecs-gpus-{os.getuid()}")) % len(usable)]


def _cards_meant_by(device: str) -> list[int]:
    count = torch.cuda.device_count()
    _, _, named = device.partition(":")
    if not named:
        return list(range(count))
    if int(named) >= count:
        raise InputError(f"config.device is {device!r}, but the last GPU is cuda:{count - 1}. Set `device: cuda`.")
    return [int(named)]


def _has_kernels(card: int) -> bool:
    """Machine code runs on later cards of its own major version. What the driver compiles runs on any later one."""
    if torch.version.hip:
        return True  # These versions are NVIDIA's, and say nothing about a card from AMD.
    capability = torch.cuda.get_device_capability(card)
    for build in _BUILD.finditer(" ".join(torch.cuda.get_arch_list())):
        version = (int(build["major"]), int(build["minor"]))
        if version <= capability and (build["kind"] == "compute" or version[0] == capability[0]):
            return True
    return False


def _why_no_kernels(card: int) -> str:
    major, minor = torch.cuda.get_device_capability(card)
    return (
        f"PyTorch {torch.__version__} has no kernels for the {torch.cuda.get_device_name(card)} (sm_{major}{minor}). "
        f"It was built for {', '.join(torch.cuda.get_arch_list())}. Install a build of PyTorch for this card"
    )


def _why_no_card() -> str:
    if not torch.backends.cuda.is_built():
        return f"PyTorch {torch.__version__} was built without CUDA. Install a CUDA build of PyTorch"
    if _driver_is_too_old():
        return (
            f"the NVIDIA driver is too old for this PyTorch, which needs CUDA {torch.version.cuda}. Update the "
            "driver, or install a build of PyTorch for the CUDA version that `nvidia-smi` shows"
        )
    return "PyTorch sees no GPU. Check `nvidia-smi` and CUDA_VISIBLE_DEVICES"


def _driver_is_too_old() -> bool:
    if torch.backends.cuda.is_built():
        try:
            torch.cuda.init()
        except RuntimeError as error:
            return "too old" in str(error)
    return False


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
