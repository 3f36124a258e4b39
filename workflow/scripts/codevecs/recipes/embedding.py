"""Train or import an embedding."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codevecs.embeddings.method import Inputs, Method, save_embedding
from codevecs.results.recipe import Configured, Input, Recipe
from codevecs.runtime.machine import Machine

VECTORS = "vectors.bin"
SUBWORDS = "vectors.subwords"


@dataclass(frozen=True)
class MakeEmbedding(Recipe):
    kind = "embeddings"

    method: Configured[Method]
    files: dict[str, Input]
    projects: list[Input]
    # Training on several threads gives other numbers, so a study that asks for exact repeats may not reuse it.
    deterministic: bool
    precision: str | None  # None if no network is trained.

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        inputs = Inputs(
            files={name: file.path for name, file in self.files.items()},
            projects=[project.path for project in self.projects],
            machine=machine,
        )
        return save_embedding(self.method.create().build(inputs), out / VECTORS)
