"""The input embeddings of CuBERT (Kanade et al. 2020)."""

import shutil
from pathlib import Path

from codevecs.config.settings import Source
from codevecs.embeddings.huggingface import HuggingFaceMethod
from codevecs.embeddings.method import Embedding, Inputs
from codevecs.errors import InputError
from codevecs.vectors.spelling import CUBERT


class Cubert(HuggingFaceMethod):
    """The input embeddings of CuBERT, whose vocabulary is a file apart from the model."""

    vocabulary: Source
    """A tensor2tensor subword vocabulary, of the same release as the model."""

    def build(self, inputs: Inputs) -> Embedding:
        vectors, revision = self.input_embeddings(inputs)
        vocabulary = inputs.files["vocabulary"]
        # The file has a line for each row of the model, with the entry between quotes.
        lines = vocabulary.read_text(encoding="utf-8-sig").rstrip("\n").split("\n")
        keys = [line[1:-1] for line in lines]
        if len(keys) != len(vectors):
            raise InputError(
                f"{vocabulary} has {len(keys)} entries and the model {len(vectors)}: they are not one release."
            )

        def copy_vocabulary(folder: Path) -> None:
            shutil.copyfile(vocabulary, folder / CUBERT)

        return Embedding(keys, vectors, {"revision": revision}, copy_vocabulary)
