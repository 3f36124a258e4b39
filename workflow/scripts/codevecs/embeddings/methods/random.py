"""The baseline: no pre-training."""

from codevecs.config.settings import Count
from codevecs.embeddings.method import Embedding, Inputs, Method


class Random(Method):
    """No pre-training. Each run draws its own rows, as its task's `random_range` says."""

    pretrained = False

    dim: Count = 128
    """The width of a vector."""

    def build(self, inputs: Inputs) -> Embedding:
        raise TypeError("Random vectors have no stored table, because each run draws its own.")
