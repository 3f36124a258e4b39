"""The second paper's corpora: subtokens of C, Java or Python, or words of English, cut to one size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import pyarrow.parquet as pq

from codevecs.errors import InputError
from codevecs.languages.files import JAVA, Suffixes, corpus_lines, source_files
from codevecs.languages.grammars import concrete_tree
from codevecs.languages.subtokens import subtokens
from codevecs.languages.tree import MAX_CHARACTERS
from codevecs.runtime.progress import progress


class _Language(NamedTuple):
    grammar: str
    suffixes: Suffixes


_LANGUAGES = {
    "c": _Language("cpp", (".c", ".h")),
    "java": _Language("java", JAVA),
    "python": _Language("python", (".py",)),
}


def documents(
    language: str, projects: Sequence[Path], fill: Sequence[Path] = (), without: Sequence[str] = ()
) -> Iterator[list[str]]:
    """The tokens of each file of `projects`, and then of each file of `fill`.

    The files of `projects` come in a fixed random order, so that a corpus that is cut short keeps some of each
    project. A file whose path within its source holds a word of `without` is left out.
    If `language` is "text", each paragraph is a document, and they keep their order.
    """
    if language == "text":
        for path in chain(projects, fill):
            for paragraph in _paragraphs(path):
                yield paragraph.lower().split()
        return
    grammar, suffixes = _LANGUAGES[language]
    shuffled = list(_programs(projects, suffixes, without))
    Random(0).shuffle(shuffled)
    for code in chain(shuffled, _programs(fill, suffixes, without)):
        parsed = concrete_tree(code, grammar)
        yield subtokens(parsed.source, parsed.root)


def write_corpus(texts: Iterable[list[str]], size: int, out: Path) -> int:
    """Write the first `size` tokens, with a line for each text. Returns the number that were written."""
    written = 0
    with out.open("w", encoding="utf-8", newline="\n") as file, progress(size, "tokens") as bar:
        for text in texts:
            kept = text[: size - written]
            file.writelines(corpus_lines(kept))
            written += len(kept)
            bar.update(len(kept))
            if written == size:
                break
    if not written:
        raise InputError("The corpus's sources hold nothing in its `language`.")
    return written


def _paragraphs(path: Path) -> Iterator[str]:
    """The column `text` of a Parquet file, or the lines of any other file."""
    if path.suffix == ".parquet":
        yield from pq.read_table(path, columns=["text"])["text"].to_pylist()
    else:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            yield from lines


def _programs(sources: Sequence[Path], suffixes: Suffixes, without: Sequence[str]) -> Iterator[str]:
    for source in sources:
        for file in source_files(source, suffixes):
            is_excluded = any(word.lower() in file.name.lower() for word in without)
            if len(file.text) <= MAX_CHARACTERS and not is_excluded:
                yield file.text
