"""How many GPUs a local run has, for a process that does not import PyTorch."""

import shutil
import subprocess
import sys

_DRIVER_TOOLS = ("nvidia-smi", "rocm-smi")
_COUNT = "import torch; print(torch.cuda.device_count() if torch.cuda.is_available() else 0)"


def count_cards(device: str) -> int:
    """The cards that jobs can use under the config's `device`.

    PyTorch is asked, because its build and CUDA_VISIBLE_DEVICES decide that. It takes seconds to import, so under
    `auto` it is asked only on a machine that has a driver.
    """
    if device == "cpu" or (device == "auto" and not any(map(shutil.which, _DRIVER_TOOLS))):
        return 0
    if device.startswith("cuda:"):
        return 1
    asked = subprocess.run([sys.executable, "-P", "-c", _COUNT], capture_output=True, text=True)
    # PyTorch may be only in the jobs' conda environment. One card is then the safe guess.
    return int(asked.stdout.split()[-1]) if asked.returncode == 0 else 1
