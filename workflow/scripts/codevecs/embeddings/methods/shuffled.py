"""A control: another embedding with its rows permuted. If it helps as much, the gain was from scale, not meaning."""

import shutil
from pathlib import Path

import numpy as np

from codevecs.embeddings.method import Embedding, Inputs, Settings
from codevecs.vectors.spelling import NGRAM_SIZES, NGRAMS
from codevecs.vectors.store import VectorFile


def build(inputs: Inputs, settings: Settings) -> Embedding:
    original = VectorFile(inputs.files["of"])
    rows = original.rows(np.random.default_rng(settings["seed"]).permutation(len(original.keys)).tolist())

    def save_subwords(folder: Path) -> None:
        # fastText's n-grams have rows of their own, which would bring the meaning back.
        unwanted = shutil.ignore_patterns(NGRAMS, NGRAM_SIZES)
        shutil.copytree(inputs.files["of"].with_suffix(".subwords"), folder, ignore=unwanted, dirs_exist_ok=True)

    return Embedding(original.keys, rows, save_subwords=save_subwords)
