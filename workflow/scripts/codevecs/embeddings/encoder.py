"""What an encoder declares. It gives a whole text one vector, and has no table of tokens."""

from abc import abstractmethod
from typing import Any

import numpy as np

from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.errors import InputError


class TextEncoder(Method):
    """An embedding of whole texts. It runs under `frozen` alone."""

    neural = True

    @abstractmethod
    def encode(self, texts: list[str], are_queries: bool, inputs: Inputs) -> np.ndarray:
        """A vector for each text: (texts, width). Queries and names come apart from code."""

    def facts(self, inputs: Inputs) -> dict[str, Any]:
        """Anything to keep in the record of its outputs."""
        return {}

    def build(self, inputs: Inputs) -> Embedding:
        raise InputError("An encoder has no table of token vectors. Name the model without `encoder:` for its table.")


def checked_outputs(outputs: Any, count: int) -> np.ndarray:
    """What an encoder has returned for `count` texts, as an array of float32."""
    try:
        # A tensor may be on a GPU, or in a format that NumPy lacks.
        vectors = np.asarray(outputs.detach().float().cpu() if hasattr(outputs, "detach") else outputs, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"The encoder must return numbers, of one width for all texts. {error}") from error
    if vectors.ndim != 2 or len(vectors) != count or vectors.size == 0:
        raise InputError(f"The encoder returned the shape {vectors.shape} for {count} texts. It must give a row each.")
    if not np.isfinite(vectors).all():
        raise InputError("The encoder returned numbers that are not finite, or vectors of several widths.")
    return vectors
