"""fastText from gensim. The n-grams of its vocabulary are kept, not the gigabyte of mostly untrained buckets."""

import json
from pathlib import Path

from gensim.models import FastText
from gensim.models.fasttext import ft_hash_bytes

from codevecs.embeddings.method import Embedding, Inputs, Settings
from codevecs.embeddings.methods.word2vec import train_skipgram
from codevecs.vectors.spelling import NGRAM_SIZES, NGRAMS, ngrams
from codevecs.vectors.store import write_vectors


def build(inputs: Inputs, settings: Settings) -> Embedding:
    sizes, buckets = (settings["min_ngram"], settings["max_ngram"]), settings["buckets"]
    vectors = train_skipgram(FastText, inputs, settings, min_n=sizes[0], max_n=sizes[1], bucket=buckets).wv

    def save_subwords(folder: Path) -> None:
        trained = sorted({ngram for token in vectors.index_to_key for ngram in ngrams(token, *sizes)})
        rows = vectors.vectors_ngrams[[ft_hash_bytes(ngram.encode()) % buckets for ngram in trained]]
        write_vectors(folder / NGRAMS, trained, rows)
        (folder / NGRAM_SIZES).write_text(json.dumps(sizes))

    return Embedding(vectors.index_to_key, vectors.vectors, save_subwords=save_subwords)
