"""The few ways in which a model's work differs between a CPU and a GPU."""

from torch import Tensor


def accelerated(beside: Tensor) -> bool:
    """Whether work beside this tensor takes its GPU form.

    Call it as `devices.accelerated`, because tests replace it to run the GPU forms on a CPU.
    """
    return not beside.is_cpu


def round_up(count: int, multiple: int) -> int:
    return (int(count) + multiple - 1) // multiple * multiple


def padded_size(count: int, multiple: int, beside: Tensor) -> int:
    """Round a size up, so that the batches of an epoch have few different shapes.

    Each new shape costs a kernel compilation on a CPU, and a CUDA graph on a GPU. Graphs cost more, so a GPU gets at
    most four sizes between one power of two and the next.
    """
    if accelerated(beside):
        quarter_octave = 2 ** max(int(count).bit_length() - 3, 0)
        multiple = max(multiple, 4, quarter_octave)
    return round_up(count, multiple)
