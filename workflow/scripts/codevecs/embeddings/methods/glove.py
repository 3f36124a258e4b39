"""GloVe (Pennington et al. 2014)."""

from codevecs.config.settings import Count, Positive, Seed
from codevecs.embeddings.corpus import commonest_tokens, token_counts
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.errors import InputError


class Glove(Method):
    """GloVe, with the Stanford program's update rule. A token's row is the sum of its word and context vectors."""

    reads = "text"

    dim: Count = 128
    """The width of a vector."""
    seed: Seed = 1
    """The seed of the starting vectors and of the order of the co-occurrences."""
    epochs: Count = 5
    """Passes over the co-occurrences."""
    window: Count = 5
    """The greatest distance at which two tokens co-occur."""
    min_count: Count = 1
    """Tokens that occur less often than this are left out."""
    learning_rate: Positive = 0.05
    """AdaGrad's learning rate."""
    x_max: Positive = 100
    """The co-occurrence count from which a pair of tokens has full weight in the loss."""
    alpha: Positive = 0.75
    """A rarer pair's weight is its count over `x_max`, to this power."""

    def build(self, inputs: Inputs) -> Embedding:
        from codevecs.embeddings.trainers import glove

        tokens = commonest_tokens(token_counts(inputs.text, self.min_count), self.min_count)
        cooccurrences = glove.count_cooccurrences(inputs.text, tokens, self.window)
        if cooccurrences.nnz == 0:
            raise InputError(
                f"GloVe has nothing to learn from: no line of the corpus has two tokens seen {self.min_count}+ times. "
                "Give it a corpus of whole programs, or lower `min_count`."
            )
        vectors, losses = glove.train(
            cooccurrences,
            inputs.machine,
            dim=self.dim,
            seed=self.seed,
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            x_max=self.x_max,
            alpha=self.alpha,
        )
        return Embedding(tokens, vectors, {"losses": losses, "cells": cooccurrences.nnz})
