"""Refuse an embedding whose corpus holds the project that it is tested on, under whatever name."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from codevecs.errors import InputError

_MAX_BODIES = 200  # At most this many bodies are looked for.
_MIN_CHARACTERS = 80  # A shorter body may be written twice by chance.
# The corpus holds the project if it has this share of those bodies, and at least this many of them.
_MIN_SHARE_FOUND = 0.1
_MIN_FOUND = 3
_CHUNK_CHARACTERS = 2**24
_MARKS_AND_PUNCTUATION = re.compile(r"%string%|</?body>|[^a-z0-9]+?")


def refuse_if_seen(bodies: Iterable[str], corpus_paths: Sequence[Path]) -> None:
    """`bodies` are the test methods, as subtokens. The corpus is text in the same form."""
    long_bodies = sorted({body for body in map(_letters_and_digits, bodies) if len(body) >= _MIN_CHARACTERS})
    step = len(long_bodies) // _MAX_BODIES + 1
    wanted = long_bodies[::step]
    found = set()
    for path in corpus_paths:
        with path.open(encoding="utf-8") as file:
            while lines := file.readlines(_CHUNK_CHARACTERS):
                text = _letters_and_digits("".join(lines))
                found |= {body for body in wanted if body in text}
    if len(found) >= max(_MIN_SHARE_FOUND * len(wanted), _MIN_FOUND):
        raise InputError(
            f"This embedding was trained on the project that it is to be tested on: {len(found)} of {len(wanted)} "
            f"test methods stand whole in {', '.join(map(str, corpus_paths))}. Give it a `corpus` without that project."
        )


def _letters_and_digits(text: str) -> str:
    """What is left of a piece of code is the same, however it was cut into tokens."""
    return _MARKS_AND_PUNCTUATION.sub("", text)
