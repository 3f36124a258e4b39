"""The hardware that a job may use."""

from dataclasses import dataclass, field

from codevecs.runtime.checkpoint import Checkpoint


@dataclass(frozen=True)
class Machine:
    device: str = "auto"
    threads: int = 1
    deterministic: bool = False
    cuda_graphs: bool = False
    checkpoint: Checkpoint = field(default_factory=Checkpoint)
