"""A user's own vectors."""

import shutil
from pathlib import Path

from codevecs.embeddings.method import Embedding, Inputs, Settings
from codevecs.vectors.foreign import read_vectors
from codevecs.vectors.spelling import CUBERT, TOKENIZER


def build(inputs: Inputs, settings: Settings) -> Embedding:
    path = inputs.files["path"]
    keys, rows = read_vectors(path, settings["gensim"])
    # A subword vocabulary that this workflow imported keeps its spelling.
    subwords = path.with_suffix(".subwords")
    if any((subwords / name).exists() for name in (TOKENIZER, CUBERT)):

        def save_subwords(folder: Path) -> None:
            shutil.copytree(subwords, folder, dirs_exist_ok=True)

        return Embedding(keys, rows, save_subwords=save_subwords)
    # Tokens are lower-cased. Of keys that differ only in case the first is kept, which is usually the commonest.
    first: dict[str, int] = {}
    for row, key in enumerate(keys):
        first.setdefault(key.lower(), row)
    return Embedding(list(first), rows[list(first.values())], {"keys_in_file": len(keys)})
