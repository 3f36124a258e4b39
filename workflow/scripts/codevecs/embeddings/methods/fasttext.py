"""fastText (Bojanowski et al. 2017)."""

import json
from pathlib import Path

from codevecs.config.settings import Count
from codevecs.embeddings.method import Embedding, Inputs
from codevecs.embeddings.skipgram import SkipGramMethod
from codevecs.vectors.spelling import NGRAM_SIZES, NGRAMS, ngrams
from codevecs.vectors.store import write_vectors


class FastText(SkipGramMethod):
    """gensim's fastText: a skip-gram in which a token's vector includes those of its character n-grams."""

    min_ngram: Count = 3
    """The length of the shortest n-grams."""
    max_ngram: Count = 6
    """The length of the longest n-grams."""
    buckets: Count = 2_000_000
    """The number of rows that the n-grams are hashed into."""

    def build(self, inputs: Inputs) -> Embedding:
        import gensim.models
        from gensim.models.fasttext import ft_hash_bytes

        trained = self.train(
            gensim.models.FastText, inputs, min_n=self.min_ngram, max_n=self.max_ngram, bucket=self.buckets
        ).wv

        def save_ngrams(folder: Path) -> None:
            """Keep only the vocabulary's n-grams. All the buckets would take a gigabyte, and most are untrained."""
            sizes = (self.min_ngram, self.max_ngram)
            seen = sorted({ngram for token in trained.index_to_key for ngram in ngrams(token, *sizes)})
            buckets = [ft_hash_bytes(ngram.encode()) % self.buckets for ngram in seen]
            write_vectors(folder / NGRAMS, seen, trained.vectors_ngrams[buckets])
            (folder / NGRAM_SIZES).write_text(json.dumps(sizes))

        return Embedding(trained.index_to_key, trained.vectors, save_subwords=save_ngrams)
