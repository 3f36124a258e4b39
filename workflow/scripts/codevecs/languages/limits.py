"""The limits on the paths that are extracted from a method."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """0 lifts a limit. With all three lifted, the paths are exactly those of the paper's Algorithm 1."""

    max_length: int = 8  # The edges in a path.
    max_width: int = 2  # How many siblings apart the two branches of a path may be.
    max_contexts: int = 200  # The paths that are drawn from one method.
    seed: int = 1  # The seed of that draw.
