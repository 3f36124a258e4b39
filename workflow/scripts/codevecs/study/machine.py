"""How a job runs, as opposed to what it computes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from codevecs.study.checkpoint import Checkpoint


@dataclass(frozen=True)
class Machine:
    device: str = "auto"
    threads: int = 1
    deterministic: bool = False
    cuda_graphs: bool = True
    checkpoint: Checkpoint = field(default_factory=Checkpoint)

    @classmethod
    def of_job(cls, config: Mapping[str, Any], threads: int, record: str) -> "Machine":
        """The checkpoint stands beside the record that the job is to write."""
        checkpoint = Checkpoint(Path(record).with_suffix(".checkpoint"), config["checkpoint_seconds"])
        return cls(config["device"], threads, config["deterministic"], config["cuda_graphs"], checkpoint)

    def computing(self, *facts: object) -> "Machine":
        return replace(self, checkpoint=self.checkpoint.of(*facts))
