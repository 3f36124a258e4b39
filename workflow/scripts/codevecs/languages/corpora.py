"""The second paper's corpora: subtokens of C, Java or Python, or words of English, cut to one size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

import pyarrow.parquet as pq

from codevecs.errors import InputError
from codevecs.runtime.progress import progress
from codevecs.languages.files import LINE_TOKENS, source_files
from codevecs.languages.grammars import concrete_tree
from codevecs.languages.subtokens import subtokens
from codevecs.languages.tree import MAX_CHARACTERS

_LANGUAGES = {"c": ("cpp", (".c", ".h")), "java": ("java", (".java",)), "python": ("python", (".py",))}


def _paragraphs(path: Path) -> Iterator[str]:
    if path.suffix == ".parquet":
        yield from pq.read_table(path, columns=["text"])["text"].to_pylist()
    else:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            yield from lines


def documents(
    language: str, projects: Sequence[Path], fill: Sequence[Path] = (), without: Sequence[str] = ()
) -> Iterator[list[str]]:
    """The files of `projects` in a fixed random order, so that a cut keeps some of each, and then those of `fill`.

    A file whose path within its source holds a word of `without` is left out. Text keeps its order.
    """
    if language == "text":
        yield from (line.lower().split() for path in (*projects, *fill) for line in _paragraphs(path))
        return
    grammar, suffixes = _LANGUAGES[language]

    def texts(sources: Sequence[Path]) -> Iterator[str]:
        for name, code in chain.from_iterable(source_files(source, suffixes) for source in sources):
            if len(code) <= MAX_CHARACTERS and not any(word.lower() in name.lower() for word in without):
                yield code

    shuffled = list(texts(projects))
    Random(0).shuffle(shuffled)
    for code in chain(shuffled, texts(fill)):
        yield subtokens(*concrete_tree(code, grammar))


def write_corpus(texts: Iterable[list[str]], size: int, out: Path) -> int:
    """The first `size` tokens, a line for each text. Gives how many there were."""
    written = 0
    with out.open("w", encoding="utf-8", newline="\n") as file, progress(size, "tokens") as bar:
        for text in texts:
            kept = text[: size - written]
            file.writelines(" ".join(kept[i : i + LINE_TOKENS]) + "\n" for i in range(0, len(kept), LINE_TOKENS))
            written += len(kept)
            bar.update(len(kept))
            if written == size:
                break
    if not written:
        raise InputError("The corpus's sources hold nothing in its `language`.")
    return written
