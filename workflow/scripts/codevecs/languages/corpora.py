"""The second paper's corpora: subtokens of code, or words of English, cut to one size."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

import pyarrow.parquet as pq

from codevecs.config.encoding import UTF_8
from codevecs.errors import InputError
from codevecs.languages.files import Problem, corpus_lines, source_files
from codevecs.languages.registry import language_named
from codevecs.languages.subtokens import subtokens
from codevecs.languages.tree import MAX_CHARACTERS
from codevecs.runtime.progress import progress


def documents(
    language: str,
    projects: Sequence[Path],
    fill: Sequence[Path] = (),
    without: Sequence[str] = (),
    encoding: str = UTF_8,
    skipped: list[Problem] | None = None,
) -> Iterator[list[str]]:
    """The tokens of each file of `projects`, and then of each file of `fill`.

    The files of `projects` come in a fixed random order, so that a corpus that is cut short keeps some of each
    project. A file whose path within its source holds a word of `without` is left out.
    If `language` is "text", each paragraph is a document, and they keep their order.
    The files that cannot be read are added to `skipped`.
    """
    if language == "text":
        for path in chain(projects, fill):
            for paragraph in _paragraphs(path, encoding):
                yield paragraph.lower().split()
        return
    rules = language_named(language)
    problems = [] if skipped is None else skipped

    def programs(sources: Sequence[Path]) -> Iterator[str]:
        for source in sources:
            for name, code in source_files(source, rules.suffixes, encoding, problems):
                if len(code) > MAX_CHARACTERS:
                    problems.append(Problem(name, f"skipped: over {MAX_CHARACTERS:,} characters"))
                elif not any(word.lower() in name.lower() for word in without):
                    yield code

    shuffled = list(programs(projects))
    Random(0).shuffle(shuffled)
    for code in chain(shuffled, programs(fill)):
        source, root = rules.concrete_tree(code)
        yield subtokens(source, root, language=language)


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
        raise InputError("The corpus's sources hold nothing in its `language` and `encoding`.")
    return written


def _paragraphs(path: Path, encoding: str) -> Iterator[str]:
    """The column `text` of a Parquet file, or the lines of any other file."""
    if path.suffix == ".parquet":
        yield from pq.read_table(path, columns=["text"])["text"].to_pylist()
        return
    try:
        with path.open(encoding=encoding, errors="replace") as lines:
            for line in lines:
                if "\0" in line:
                    raise UnicodeError("it holds NUL bytes")
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise InputError(f"{path} is not {encoding} text: {error}. Set the corpus's `encoding`.") from error
