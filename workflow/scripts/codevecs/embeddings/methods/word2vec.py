"""Skip-gram import numpy as np
from gensim. Started from the path skip-gram's vectors, it is StrucTexVec's second stage."""

from typing import Any

import numpy as np
from gensim.models import Word2Vec

from codevecs.embeddings.method import Embedding, Inputs, Settings, token_counts
from codevecs.errors import InputError
from codevecs.vectors.store import VectorFile


def train_skipgram(kind: type[Word2Vec], inputs: Inputs, settings: Settings, **options: Any) -> Word2Vec:
    model = kind(
        sg=1,
        vector_size=settings["dim"],
        alpha=settings["learning_rate"],
        sample=settings["subsample"],
        workers=inputs.machine.threads,
        **{key: settings[key] for key in ("window", "negative", "min_count", "epochs", "seed")},
        **options,
    )
    counts = token_counts(inputs.files["text"], settings["min_count"])
    start = VectorFile(inputs.files["start_from"]) if "start_from" in inputs.files else None
    # No token of the first stage is lost, however rare it is in the text.
    kept = {key: max(counts[key], settings["min_count"]) for key in start.keys} if start else {}
    model.build_vocab_from_freq(dict(counts) | kept)
    if start:
        if start.dim != settings["dim"]:
            raise InputError(f"`dim` is {settings['dim']}, and the vectors of `start_from` are {start.dim} wide.")
        model.wv.vectors[[model.wv.key_to_index[key] for key in start.keys]] = start.rows(range(len(start.keys)))
    # An epoch at a time, each with its stretch of the falling rate, so that a checkpoint can come between them.
    rates = np.linspace(model.alpha, model.min_alpha, settings["epochs"] + 1)
    tables = [getattr(model.wv, name, model.syn1neg[:0]) for name in ("vectors", "vectors_vocab", "vectors_ngrams")]
    for epoch in inputs.machine.checkpoint.epochs(settings["epochs"], [model.syn1neg, *tables]):
        model.random = np.random.RandomState([settings["seed"], epoch])
        schedule = {"epochs": 1, "start_alpha": rates[epoch], "end_alpha": rates[epoch + 1]}
        model.train(corpus_file=str(inputs.files["text"]), total_words=counts.total(), **schedule)
    return model


def build(inputs: Inputs, settings: Settings) -> Embedding:
    vectors = train_skipgram(Word2Vec, inputs, settings).wv
    return Embedding(vectors.index_to_key, vectors.vectors)
