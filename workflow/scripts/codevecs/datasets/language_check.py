"""Refuse programs that are not in the language that they are read as, since they would still get a score."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from codevecs.datasets.program_files import LANGUAGES
from codevecs.errors import InputError
from codevecs.languages.language import Language
from codevecs.languages.registry import language_named
from codevecs.languages.tree import Tree, parse

_SAMPLE = 200  # This many programs are judged, evenly spread over the dataset.
# A file's name, an id or a sentence has none of these, and hardly any program lacks them all.
_SIGN_OF_CODE = re.compile(r"[({=;]|\w\[")
# Python whose tokens were joined by spaces has lost its line ends. It cannot parse, but its tokens are all there.
_JOINED_PYTHON = re.compile(r"\bdef \w+ \(")
# Macros break most functions of some C projects, but each breaks only a small part of its function.
_MAX_SHARE_BROKEN = 0.1


def refuse_other_language(programs: Sequence[str], language: str, path: Path) -> None:
    """Raise an error that names the likely cause, if most programs hold no code or do not parse."""
    places = np.linspace(0, len(programs) - 1, min(len(programs), _SAMPLE)).astype(int)
    sample = [programs[place] for place in places]
    without_code = [text for text in sample if not _SIGN_OF_CODE.search(text)]
    if len(without_code) > len(sample) / 2:
        raise InputError(
            f"{path}: most examples hold no program, such as {without_code[0][:60]!r}. If a table's column names "
            "files, give it as `columns: {file: ...}`. Otherwise `code` is likely the wrong column."
        )

    given = language_named(language)
    parsed = _share_parsed(sample, given)
    if parsed >= 0.5:
        return
    shares = {other: _share_parsed(sample, other) for other in LANGUAGES if other.package != given.package}
    likeliest = max(shares, key=shares.__getitem__)
    if shares[likeliest] >= 0.5:
        cause = f"They parse as {likeliest.title}, so set `language: {likeliest.name}`."
    elif language in ("c", "cpp") and _are_mostly_whole(sample, language):
        return
    else:
        names = ", ".join(one.name for one in LANGUAGES)
        cause = f"`language` may be {names}. The code may be in none of these, be cut short, or be escaped twice."
    raise InputError(f"{path}: {1 - parsed:.0%} of the programs do not parse as {given.title}. {cause}")


def _share_parsed(programs: Sequence[str], language: Language) -> float:
    return float(np.mean([_parses(code, language) for code in programs]))


def _parses(code: str, language: Language) -> bool:
    if language.name == "python" and _JOINED_PYTHON.search(code):
        return True
    tree = parse(code, language.name)
    return not tree.problem and any(tree.spellings)


def _are_mostly_whole(programs: Sequence[str], language: str) -> bool:
    return bool(np.mean([_is_nearly_whole_function(parse(code, language)) for code in programs]) >= 0.5)


def _is_nearly_whole_function(tree: Tree) -> bool:
    """Whether a tree holds a function, and few of its nodes are within syntax errors."""
    is_broken = np.zeros(len(tree.labels), bool)
    for node, label in enumerate(tree.labels):
        if label == "ERROR" and not is_broken[node]:
            is_broken[node : tree.ends[node]] = True
    return "function_definition" in tree.labels and bool(is_broken.mean() <= _MAX_SHARE_BROKEN)
