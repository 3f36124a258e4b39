"""What an embedding method declares, is given and returns. Each module of `methods/` defines one method."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np

from codevecs.config.registry import Registry
from codevecs.config.settings import Settings
from codevecs.runtime.machine import Machine
from codevecs.vectors.store import write_vectors


@dataclass(frozen=True)
class Inputs:
    """What a method may read."""

    # Where each input is, by the name of the setting that declares it. Another embedding is its `.bin` file, and a
    # project is its extracted folder. A model that is named by its id has been downloaded to this folder.
    files: Mapping[str, Path] = field(default_factory=dict)
    # For a method that reads triples, the extracted folder of each project of the corpus.
    projects: list[Path] = field(default_factory=list)
    machine: Machine = field(default_factory=Machine)

    @property
    def text(self) -> Path:
        """For a method that reads text, the corpus: a line for each file, with spaces between its tokens."""
        return self.files["text"]


@dataclass(frozen=True)
class Embedding:
    """A token table."""

    keys: list[str]
    vectors: np.ndarray  # (keys, width)
    # Anything to keep in the embedding's JSON record, such as its training losses.
    facts: dict[str, Any] = field(default_factory=dict)
    # Writes the tokeniser or the n-grams, if the table has any, into the folder that it is given.
    save_subwords: Callable[[Path], object] | None = None


class Method(Settings):
    """Trains or imports an embedding. Its fields are its settings."""

    # The form of the corpus that it trains on, if it trains on one.
    reads: ClassVar[Literal["text", "triples"] | None] = None
    # Whether it can use a GPU.
    neural: ClassVar[bool] = False
    # False for a control, such as random vectors, whose rows say nothing about their tokens.
    pretrained: ClassVar[bool] = True

    @abstractmethod
    def build(self, inputs: Inputs) -> Embedding:
        """Make the table."""

    def files_beside(self, path: Path) -> list[Path]:
        """Any other files that `build` reads when one of its inputs is this local file. They are part of the key."""
        return []


METHODS = Registry("methods", f"{__package__}.methods", Method)  # type: ignore[type-abstract]


def save_embedding(embedding: Embedding, path: Path) -> dict[str, Any]:
    """Write the vectors to `path`, and their subwords to a folder beside it. Returns the facts for the record."""
    write_vectors(path, embedding.keys, embedding.vectors)
    subwords = path.with_suffix(".subwords")
    subwords.mkdir(exist_ok=True)
    if embedding.save_subwords:
        embedding.save_subwords(subwords)
    vocabulary, dim = embedding.vectors.shape
    return {"vocabulary": vocabulary, "dim": dim, **embedding.facts}
