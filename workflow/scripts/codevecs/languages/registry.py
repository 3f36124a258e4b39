"""The languages, by name. Importing this loads no grammar."""

from typing import Literal, get_args

from codevecs.errors import InputError
from codevecs.languages.c import C
from codevecs.languages.cpp import Cpp
from codevecs.languages.java import Java, JavaMember
from codevecs.languages.language import Language
from codevecs.languages.python import Python

# The names that a user may give.
LanguageName = Literal["java", "c", "cpp", "python"]

_LANGUAGES = {language.name: language for language in (Java(), JavaMember(), C(), Cpp(), Python())}


def language_named(name: str) -> Language:
    if name not in _LANGUAGES:
        raise InputError(f"The language {name!r} is unknown. Choose from: {', '.join(get_args(LanguageName))}.")
    return _LANGUAGES[name]
