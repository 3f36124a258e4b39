"""What Word2vec and fastText share: their settings, and skip-gram training with gensim."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import numpy as np

from codevecs.config.settings import Count, Mark, NonNegative, Positive, Seed
from codevecs.embeddings.corpus import token_counts
from codevecs.embeddings.method import Inputs, Method
from codevecs.errors import InputError
from codevecs.vectors.store import VectorFile

if TYPE_CHECKING:
    from gensim.models import Word2Vec


class SkipGramMethod(Method):
    """A method that trains one of gensim's skip-gram models on the corpus's text."""

    reads = "text"

    dim: Count = 128
    """The width of a vector."""
    seed: Seed = 1
    """The seed of the starting vectors and of the sampling."""
    epochs: Count = 5
    """Passes over the corpus."""
    window: Count = 5
    """The greatest distance between a token and a token that it predicts."""
    negative: Count = 5
    """Negative samples for each pair of tokens."""
    min_count: Annotated[Count, Mark.VARIES] = 5
    """Tokens that occur less often than this are left out."""
    learning_rate: Positive = 0.025
    """The starting learning rate, which falls linearly to nearly 0."""
    subsample: NonNegative = 0.001
    """Tokens whose share of the corpus is well above this are skipped at random. 0 skips none."""

    def train(
        self, model_class: type["Word2Vec"], inputs: Inputs, start: VectorFile | None = None, **options: int
    ) -> "Word2Vec":
        """Train a model of this class, from the vectors in `start` if there are any. `options` go to the class."""
        model = model_class(
            sg=1,
            vector_size=self.dim,
            seed=self.seed,
            epochs=self.epochs,
            window=self.window,
            negative=self.negative,
            min_count=self.min_count,
            alpha=self.learning_rate,
            sample=self.subsample,
            workers=inputs.machine.threads,
            **options,
        )
        counts = token_counts(inputs.text, self.min_count)
        if start is None:
            model.build_vocab_from_freq(dict(counts))
        else:
            self._start_from(model, counts, start)

        # gensim runs one epoch at a time, each with its stretch of the falling rate, so that a checkpoint can come
        # between two epochs.
        rates = np.linspace(model.alpha, model.min_alpha, self.epochs + 1)
        for epoch in inputs.machine.checkpoint.epochs(self.epochs, _trained_arrays(model)):
            model.random = np.random.RandomState([self.seed, epoch])
            model.train(
                corpus_file=str(inputs.text),
                total_words=counts.total(),
                epochs=1,
                start_alpha=rates[epoch],
                end_alpha=rates[epoch + 1],
            )
        return model

    def _start_from(self, model: "Word2Vec", counts: Counter[str], start: VectorFile) -> None:
        """Build a vocabulary that has every token of `start`, however rare in the text, and give those their rows."""
        if start.dim != self.dim:
            raise InputError(f"`dim` is {self.dim}, and the vectors of `start_from` are {start.dim} wide.")
        raised_counts = {token: max(counts[token], self.min_count) for token in start.keys}
        model.build_vocab_from_freq(dict(counts) | raised_counts)
        rows = [model.wv.key_to_index[token] for token in start.keys]
        model.wv.vectors[rows] = start.all_rows()


def _trained_arrays(model: "Word2Vec") -> list[np.ndarray]:
    """All that an epoch changes: the output vectors, the token vectors and, in fastText, the parts of those."""
    arrays = [model.syn1neg, model.wv.vectors]
    if hasattr(model.wv, "vectors_ngrams"):
        arrays += [model.wv.vectors_vocab, model.wv.vectors_ngrams]
    return arrays
