"""A Hugging Face or sentence-transformers model, used in context."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from codevecs.config.settings import Count
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.huggingface import HuggingFaceModel
from codevecs.embeddings.method import Inputs

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer


class Encoder(HuggingFaceModel, TextEncoder):
    """A model's output for a whole text, with its own pooling and prompts, or else the mean of its last layer."""

    max_tokens: Count = 512
    """A text is cut after this many of the model's tokens, or at the model's own limit if that is lower."""
    query_prompt: str | None = None
    """What is put before each query or name. The default is the model's own, if it has one."""
    code_prompt: str | None = None
    """The same for code."""
    precision: Literal["float32", "bfloat16"] = "float32"
    """The number format of the model's weights."""

    def encode(self, texts: list[str], are_queries: bool, inputs: Inputs) -> np.ndarray:
        from codevecs.embeddings.sentence_models import encode_by_length

        prompt = self.query_prompt if are_queries else self.code_prompt
        return encode_by_length(self._model(inputs), texts, are_queries, prompt)

    def facts(self, inputs: Inputs) -> dict[str, Any]:
        model = self._model(inputs)
        facts = {"device": model.device.type, "precision": self.precision, "max_tokens": model.max_seq_length}
        return facts | {"revision": self.downloaded_revision(inputs)}

    def _model(self, inputs: Inputs) -> "SentenceTransformer":
        from codevecs.embeddings.sentence_models import load_model

        with self.explaining_failures(inputs):
            return load_model(
                self.location(inputs), self.revision, self.precision, self.max_tokens, inputs.machine.device
            )
