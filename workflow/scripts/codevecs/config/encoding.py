"""The setting that says how a user's files are encoded."""

from typing import Annotated

from pydantic import AfterValidator

UTF_8 = "utf-8"


def known_encoding(name: str) -> str:
    """Return the name, or raise a ValueError if Python has no such encoding of text."""
    try:
        "text".encode(name, errors="replace")
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not an encoding. Give one such as utf-8, utf-16, cp1252 or shift_jis.") from None
    return name


Encoding = Annotated[str, AfterValidator(known_encoding)]
