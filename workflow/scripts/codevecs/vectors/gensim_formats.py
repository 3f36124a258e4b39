"""Read the two formats that are left to gensim: its own pickles, and fastText's models."""

import mmap
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from codevecs.errors import InputError
from codevecs.vectors.store import KeyedRows

_FASTTEXT_MAGIC = b"\xba\x16\x4f\x2f"
# fastText's training settings, of which the eighth is the kind of model, and then the counts of its dictionary.
_FASTTEXT_HEADER = struct.Struct("<28xi24x3i8x")
_FASTTEXT_KINDS = (1, 2, 3)  # CBOW, skip-gram and supervised.


class FastTextHeader(NamedTuple):
    words: int
    labels: int
    size: int  # In bytes. The dictionary follows it.


def read_gensim_save(path: Path) -> KeyedRows:
    """Unpickle a `KeyedVectors`, or a whole model that holds one."""
    import gensim

    if path.suffix.lower() == ".zip":
        raise InputError(f"{path} holds a pickle, which gensim cannot open inside a zip. Unpack it.")
    try:
        saved = gensim.utils.SaveLoad.load(str(path))
    except FileNotFoundError as error:
        raise InputError(f"{path} needs {error.filename}, which gensim saved beside it. Copy that too.") from error
    except Exception as error:  # Unpickling runs the code of the saved classes, which may raise anything.
        raise InputError(
            f"{path} is a pickle that gensim {gensim.__version__} cannot load ({error}). "
            "Open it with the program that saved it, and export it in word2vec's format."
        ) from error

    kind = type(saved).__name__
    if kind.startswith("Poincare"):
        raise InputError(
            f"{path} holds Poincaré vectors, whose distance is hyperbolic. "
            "To use them as ordinary vectors, export them with `save_word2vec_format`."
        )
    vectors = getattr(saved, "wv", saved)
    if not isinstance(vectors, gensim.models.KeyedVectors):
        raise InputError(f"{path} holds gensim's {kind}, which has no word vectors. Give a Word2Vec or FastText model.")
    return _keyed_rows(path, vectors)


def fasttext_header(start: bytes) -> FastTextHeader | None:
    """The header of a file that starts with these bytes, if it is a fastText model."""
    # Since 2017, a magic number and a version come before the header, and one more count after it.
    extra = 8 if start.startswith(_FASTTEXT_MAGIC) else 0
    if len(start) < extra + _FASTTEXT_HEADER.size:
        return None
    kind, entries, words, labels = _FASTTEXT_HEADER.unpack_from(start, extra)
    if kind not in _FASTTEXT_KINDS or words <= 0 or entries != words + labels:
        return None
    return FastTextHeader(words, labels, _FASTTEXT_HEADER.size + 2 * extra)


def read_fasttext_model(path: Path, unpacked: Path, header: FastTextHeader) -> KeyedRows:
    """The vectors of the model's words, as its `.vec` file has them. `unpacked` is the file without compression."""
    from gensim.models.fasttext import load_facebook_vectors

    if header.labels:
        raise InputError(f"{path} is a supervised fastText model, which gensim cannot read. Give its .vec file.")
    damaged = f"{path} is a fastText model that is cut short or damaged. Copy it again, or give its .vec file."
    if not _has_whole_dictionary(unpacked, header):
        raise InputError(damaged)
    try:
        vectors = load_facebook_vectors(str(unpacked))
    except (AssertionError, ValueError, OverflowError, struct.error) as error:
        raise InputError(damaged) from error
    except MemoryError as error:
        raise InputError(f"{path} is damaged or too large for this machine ({error}). Give its .vec file.") from error
    return _keyed_rows(path, vectors)


def _has_whole_dictionary(path: Path, header: FastTextHeader) -> bool:
    """gensim never returns from a file that ends within a word."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        position = header.size
        for _ in range(header.words):
            end_of_word = content.find(b"\0", position)
            if end_of_word < 0:
                return False
            position = end_of_word + 10  # The NUL, a count of eight bytes, and a byte for the entry's type.
    return True


def _keyed_rows(path: Path, vectors: Any) -> KeyedRows:
    keys = [str(key) for key in vectors.index_to_key]
    if len(keys) != len(vectors.vectors):
        raise InputError(f"{path} has {len(keys)} keys and {len(vectors.vectors)} rows. Save it again.")
    return KeyedRows(keys, np.asarray(vectors.vectors, np.float32))
