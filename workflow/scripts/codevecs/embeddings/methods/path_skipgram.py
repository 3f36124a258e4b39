"""The path-based skip-gram (Li et al. 2018)."""

from codevecs.config.settings import Count, NonNegative, Positive, Seed
from codevecs.embeddings.corpus import require_corpus
from codevecs.embeddings.method import Embedding, Inputs, Method


class PathSkipGram(Method):
    """StrucTexVec's first stage: a token and a path through the syntax tree predict the token at its other end."""

    reads = "triples"

    dim: Count = 128
    """The width of a token's vector."""
    seed: Seed = 1
    """The seed of the starting vectors and of the sampling."""
    path_dim: Count = 50
    """The width of a path's vector."""
    epochs: Count = 10
    """Passes over the triples, each in both directions."""
    negative: Count = 4
    """Negative samples for each triple."""
    learning_rate: Positive = 0.015
    """The starting learning rate, which falls linearly to nearly 0."""
    subsample: NonNegative = 0.0001
    """Context tokens whose share of the triples is well above this are skipped at random. 0 skips none."""

    def build(self, inputs: Inputs) -> Embedding:
        from codevecs.embeddings.trainers.path_skipgram import PathSkipGramModel
        from codevecs.embeddings.triples import commonest_first, load_triples

        triples = load_triples(inputs.projects)
        require_corpus(len(triples.ids), "triples")
        model = PathSkipGramModel(
            triples,
            dim=self.dim,
            path_dim=self.path_dim,
            negative=self.negative,
            subsample=self.subsample,
            seed=self.seed,
        )
        history = model.train(self.epochs, self.learning_rate, inputs.machine)

        facts = {
            "losses": history.losses,
            "triples": len(triples.ids),
            "paths": len(model.path_vectors),
            "pairs_trained": history.steps,
        }
        tokens = list(triples.tokens)
        order = commonest_first(model.token_counts)
        return Embedding([tokens[row] for row in order], model.token_vectors[order, : self.dim], facts)
