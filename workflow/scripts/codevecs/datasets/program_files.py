"""Read programs that have a file each, and list the files that are left out."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated, get_args

from pydantic import Field

from codevecs.config.encoding import Encoding
from codevecs.datasets.dataset import LeftOut
from codevecs.errors import InputError
from codevecs.io.folders import files_below
from codevecs.languages.files import JAVA, Problem, SourceFile, source_files
from codevecs.languages.language import Suffixes
from codevecs.languages.registry import LanguageName, language_named
from codevecs.languages.tree import MAX_CHARACTERS

FileEncoding = Annotated[Encoding, Field(description="The encoding of the files, such as `utf-16` or `shift_jis`.")]

LANGUAGES = [language_named(name) for name in get_args(LanguageName)]
SOURCE_SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.suffixes)
# Some datasets, POJ-104 among them, publish their programs under these suffixes.
_PLAIN_SUFFIXES = (".txt", "")
_NOTES = ("readme", "license", "licence", "notice", "makefile")


def whole_files(source: Path, encoding: str, left_out: LeftOut, suffixes: Suffixes = JAVA) -> Iterator[SourceFile]:
    """The files of a folder or an archive. Those that are too large or are not text are added to `left_out`."""
    skipped: list[Problem] = []
    for file in source_files(source, suffixes, encoding, skipped):
        if len(file.text) > MAX_CHARACTERS:
            left_out.append((file.name, f"it has over {MAX_CHARACTERS:,} characters"))
        else:
            yield file
    left_out += [(name, reason.removeprefix("skipped: ")) for name, reason in skipped]


def is_hidden(name: str) -> bool:
    """Such files are left by an operating system or an editor, so they are not even listed."""
    return any(part.startswith((".", "__MACOSX")) and part != "." for part in name.split("/"))


def visible_files(folder: Path) -> list[str]:
    """The name of each file below a folder, sorted part by part."""
    return sorted((name for name in files_below(folder) if not is_hidden(name)), key=lambda name: name.split("/"))


def program_names(names: Iterable[str], suffixes: Suffixes) -> list[str]:
    """The files that have these suffixes and, if they are the greater part, those of plain text."""
    is_source = {name: name.lower().endswith(suffixes) for name in names}
    plain = {name for name in is_source if not is_source[name] and _is_plain_text(name)}
    if len(plain) <= sum(is_source.values()):
        plain.clear()
    return [name for name in is_source if is_source[name] or name in plain]


def _is_plain_text(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix in _PLAIN_SUFFIXES and path.stem not in _NOTES


def programs_in(folder: Path, names: list[str], language: str, encoding: str, left_out: LeftOut) -> dict[str, str]:
    """The code of those of a folder's files that are programs, by name. The others are added to `left_out`."""
    rules = language_named(language)
    chosen = set(program_names(names, rules.suffixes))
    _refuse_other_language(folder, [name for name in names if name not in chosen], len(chosen), rules.title)
    programs = {}
    for name in names:
        unread: LeftOut = []
        if name not in chosen:
            left_out.append((name, f"it is not a {rules.title} file"))
        elif not (files := list(whole_files(folder / name, encoding, unread, suffixes=("",)))):
            left_out += [(name, reason) for _, reason in unread]
        elif not files[0].text.strip():
            left_out.append((name, "it is empty"))
        else:
            programs[name] = files[0].text
    if chosen and not programs:
        name, reason = next(entry for entry in left_out if entry[0] in chosen)
        raise InputError(f"No program in {folder} can be read. {name}: {reason}.")
    return programs


def _refuse_other_language(folder: Path, others: list[str], programs: int, title: str) -> None:
    counts = {one: sum(name.lower().endswith(one.suffixes) for name in others) for one in LANGUAGES}
    likeliest = max(counts, key=counts.__getitem__)
    if counts[likeliest] > programs:
        raise InputError(
            f"{folder} holds {counts[likeliest]} {likeliest.title} files and {programs} of {title}. "
            f"Set `language: {likeliest.name}`."
        )
