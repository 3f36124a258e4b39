"""A user's own vectors."""

import glob
import shutil
from pathlib import Path

from codevecs.config.settings import Source
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.vectors.spelling import CUBERT, TOKENIZER


class File(Method):
    """Vectors in word2vec's text or binary format, GloVe's, or a fastText model, compressed or not."""

    path: Source
    """The vector file."""
    gensim: bool = False
    """The file is gensim's own, a pickle, and you trust it."""

    def build(self, inputs: Inputs) -> Embedding:
        from codevecs.vectors.foreign import first_rows, read_vectors

        path = inputs.files["path"]
        keys, rows = read_vectors(path, self.gensim)

        # The keys of a subword vocabulary that this workflow stored must stay as its tokeniser spells them.
        subwords = path.with_suffix(".subwords")
        if (subwords / TOKENIZER).exists() or (subwords / CUBERT).exists():

            def copy_subwords(folder: Path) -> None:
                shutil.copytree(subwords, folder, dirs_exist_ok=True)

            return Embedding(keys, rows, save_subwords=copy_subwords)

        # Tokens are looked up in lower case. Of keys that differ only in case, the first is usually the commonest.
        kept = first_rows(key.lower() for key in keys)
        return Embedding(list(kept), rows[list(kept.values())], {"keys_in_file": len(keys)})

    def files_beside(self, path: Path) -> list[Path]:
        """The large arrays that gensim saves apart from its pickle, and the subwords of a stored embedding."""
        beside = sorted(path.parent.glob(f"{glob.escape(path.name)}.*.np[yz]"))
        subwords = path.with_suffix(".subwords")
        if subwords.is_dir():
            beside.append(subwords)
        return beside
