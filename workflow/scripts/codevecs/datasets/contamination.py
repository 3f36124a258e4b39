"""Refuse an embedding whose corpus holds the project that it is tested on, under whatever name."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from codevecs.errors import InputError

_SAMPLE = 200  # bodies that are looked for
_LETTERS = 80  # a shorter body may be written twice by chance
_SHARE, _AT_LEAST = 0.1, 3
_NOT_WORDS = re.compile(r"%string%|</?body>|[^a-z0-9]+?")


def _letters(text: str) -> str:
    """The same for a piece of code however it was cut into tokens."""
    return _NOT_WORDS.sub("", text)


def refuse_if_seen(bodies: Iterable[str], corpus: Sequence[str]) -> None:
    wanted = sorted({letters for letters in map(_letters, bodies) if len(letters) >= _LETTERS})
    wanted, found = wanted[:: len(wanted) // _SAMPLE + 1], set()
    for path in corpus:
        with Path(path).open(encoding="utf-8") as file:
            while lines := file.readlines(2**24):
                text = _letters("".join(lines))
                found |= {body for body in wanted if body in text}
    if len(found) >= max(_SHARE * len(wanted), _AT_LEAST):
        raise InputError(
            f"This embedding was trained on the project that it is to be tested on: {len(found)} of {len(wanted)} "
            f"test methods stand whole in {', '.join(corpus)}. Give it a `corpus` without that project."
        )
