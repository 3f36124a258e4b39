"""A control. If shuffled rows help as much as the original's, the gain came from their scale and not their meaning."""

import shutil
from pathlib import Path

import numpy as np

from codevecs.config.settings import EmbeddingName, Seed
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.vectors.spelling import NGRAM_SIZES, NGRAMS
from codevecs.vectors.store import VectorFile


class Shuffled(Method):
    """Another embedding's rows, dealt out to its tokens at random. It keeps their scale and not their meaning."""

    pretrained = False

    of: EmbeddingName
    """The embedding whose rows are shuffled."""
    seed: Seed = 1
    """The seed of the permutation."""

    def build(self, inputs: Inputs) -> Embedding:
        path = inputs.files["of"]
        original = VectorFile(path)
        permutation = np.random.default_rng(self.seed).permutation(len(original.keys))

        def copy_subwords(folder: Path) -> None:
            # fastText's n-grams are left out, because they have rows of their own that would bring the meaning back.
            ngram_files = shutil.ignore_patterns(NGRAMS, NGRAM_SIZES)
            shutil.copytree(path.with_suffix(".subwords"), folder, ignore=ngram_files, dirs_exist_ok=True)

        return Embedding(original.keys, original.rows(permutation.tolist()), save_subwords=copy_subwords)
