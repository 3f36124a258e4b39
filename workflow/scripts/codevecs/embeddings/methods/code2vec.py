"""The token vectors of code2vec (Alon et al. 2019)."""

from typing import Literal

import numpy as np

from codevecs.config.settings import Count, Positive, Probability, Project, Seed
from codevecs.embeddings.corpus import require_corpus
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.training.settings import TrainingPlan


class Code2vec(Method):
    """The token vectors of a network that predicts a method's name by attention over its syntax tree's paths."""

    reads = "triples"
    neural = True

    dim: Count = 128
    """The width of a token's vector, and of a path's."""
    seed: Seed = 1
    """The seed of the starting weights, the dropout, the batches and the draws of contexts."""
    held_out: Project
    """The project on which name prediction is scored."""
    epochs: Count = 20
    """Passes over the corpus's methods."""
    batch_size: Count = 1024
    """Methods in each step."""
    optimiser: Literal["adam", "adamax", "sgd"] = "adam"
    """The update rule."""
    learning_rate: Positive = 0.001
    """The optimiser's learning rate."""
    dropout: Probability = 0.25
    """Dropout of the contexts' vectors."""
    contexts: Count = 200
    """At most this many of a method's paths are drawn at each step."""
    max_paths: Count = 911_417
    """This many of the commonest paths get a vector of their own. The rest share one."""
    max_names: Count = 261_245
    """This many of the commonest names are predicted. A method with another name is not trained on."""

    def build(self, inputs: Inputs) -> Embedding:
        from codevecs.embeddings.trainers import code2vec
        from codevecs.training.backend import start_backend

        backend = start_backend(inputs.machine, self.seed)
        corpus = code2vec.read_methods(inputs.projects)
        held_out = code2vec.read_methods([inputs.files["held_out"]])
        require_corpus(int(corpus.counts.sum()), "paths in methods")
        vocabulary = code2vec.build_vocabulary(corpus, self.max_paths, self.max_names)

        predictor = code2vec.NamePredictor(
            vocabulary, backend, dim=self.dim, dropout=self.dropout, batch_size=self.batch_size
        )
        initial_vectors = predictor.token_vectors()
        plan = TrainingPlan(self.epochs, self.optimiser, self.learning_rate)
        history = predictor.fit(code2vec.ContextSampler(corpus, vocabulary, self.contexts, self.seed), plan, self.seed)

        predicted = predictor.predict(code2vec.ContextSampler(held_out, vocabulary, self.contexts, self.seed))
        always_commonest = [vocabulary.names[0]] * len(predicted)
        facts = {
            "losses": history.losses,
            "methods": history.examples,
            "held_out_f1": code2vec.subtoken_f1(predicted, held_out.names),
            "commonest_name_f1": code2vec.subtoken_f1(always_commonest, held_out.names),
            **backend.facts(),
        }

        # A token that no step has seen still has its random start, and must not count as covered.
        vectors = predictor.token_vectors()
        trained = np.flatnonzero((vectors != initial_vectors).any(axis=1))
        return Embedding([vocabulary.tokens[row] for row in trained], vectors[trained], facts)
