"""The input embeddings of CuBERT, whose tensor2tensor vocabulary is a separate file."""

import shutil

from codevecs.embeddings.method import Embedding, Inputs, Settings
from codevecs.embeddings.methods.transformer import input_embeddings
from codevecs.errors import InputError
from codevecs.vectors.spelling import CUBERT


def build(inputs: Inputs, settings: Settings) -> Embedding:
    matrix, facts = input_embeddings(inputs, settings)
    vocabulary = inputs.files["vocabulary"]
    # An entry is its line without the quotes around it, and its row is the line's number.
    keys = [line[1:-1] for line in vocabulary.read_text(encoding="utf-8-sig").rstrip("\n").split("\n")]
    if len(keys) != len(matrix):
        raise InputError(f"{vocabulary} has {len(keys)} entries and the model {len(matrix)}: they are not one release.")
    return Embedding(keys, matrix, facts, lambda folder: shutil.copyfile(vocabulary, folder / CUBERT))
