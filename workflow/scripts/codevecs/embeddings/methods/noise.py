"""A control. A test that finds a gain in noise would find one in anything."""

import numpy as np

from codevecs.config.settings import Count, EmbeddingName, Positive, Seed
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.vectors.spelling import copy_tokenizer
from codevecs.vectors.store import VectorFile


class Noise(Method):
    """Gaussian noise under another embedding's keys. It has that one's coverage, and no meaning."""

    pretrained = False

    like: EmbeddingName
    """The embedding whose keys it has."""
    dim: Count | None = None
    """The width. The default is that embedding's."""
    scale: Positive = 1
    """The standard deviation."""
    seed: Seed = 1
    """The seed of the draw."""

    def build(self, inputs: Inputs) -> Embedding:
        path = inputs.files["like"]
        original = VectorFile(path)
        shape = (len(original.keys), self.dim or original.dim)
        noise = self.scale * np.random.default_rng(self.seed).standard_normal(shape, np.float32)
        return Embedding(original.keys, noise, save_subwords=lambda folder: copy_tokenizer(path, folder))
