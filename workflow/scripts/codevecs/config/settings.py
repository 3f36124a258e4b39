"""Typed settings: their base class, the types that they share, and how a mistake in them is reported."""

import difflib
import os
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from codevecs.errors import InputError


class Mark(Enum):
    """What the workflow has to know about a setting, beyond its type."""

    SOURCE = "a source, a path within one, or a local path"
    PROJECT = "a Java project, as a source or a local path"
    EMBEDDING = "the name of another embedding"
    MODEL = "a Hugging Face id or a local folder"
    # The paper's own columns differ in this setting, so another value is not a departure from the paper.
    VARIES = "varies"


Count = Annotated[int, Field(ge=1)]
Limit = Annotated[int, Field(ge=0)]  # 0 lifts the limit.
Seed = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Probability = Annotated[float, Field(ge=0, lt=1)]

# A setting of one of these types declares an input. The job waits for it, and its content is part of the job's key.
Source = Annotated[str, Mark.SOURCE]
Project = Annotated[str, Mark.PROJECT]
EmbeddingName = Annotated[str, Mark.EMBEDDING]
ModelName = Annotated[str, Mark.MODEL]


class Settings(BaseModel):
    """A group of settings. The string below a field is its description in the schemas and the manual."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        validate_default=True,
        # Pydantic reads each class's source for these, which is slow. A run and its jobs show none of them.
        use_attribute_docstrings="CODEVECS_NO_DESCRIPTIONS" not in os.environ,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _prepare(cls, given: Any) -> Any:
        """Refuse unknown keys, and let a nested group of settings keep the defaults that it does not change."""
        if not isinstance(given, Mapping):
            return given
        prepared = dict(given)
        for key, value in given.items():
            field = cls.model_fields.get(key)
            if field is None:
                if cls.model_config["extra"] == "forbid":
                    raise ValueError(unknown_name(key, cls.model_fields))
            elif isinstance(field.default, Settings) and isinstance(value, Mapping):
                prepared[key] = field.default.model_dump() | dict(value)
            elif isinstance(value, bool) and _takes_only_numbers(field.annotation):
                raise ValueError(f"`{key}` is {str(value).lower()}, and should be a number.")
        return prepared

    def as_dict(self) -> dict[str, Any]:
        """The settings as they are stored in records. Those that are unset are left out."""
        return self.model_dump(mode="json", exclude_none=True)

    def marked(self, mark: Mark) -> dict[str, Any]:
        """The settings whose type has this mark and that are set."""
        names = [name for name in type(self).model_fields if mark in marks_of(type(self), name)]
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def require_one_of(self, *names: str) -> None:
        """For a validator: exactly one of these settings must be set."""
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError(f"give exactly one of {', '.join(names)}.")


SettingsType = TypeVar("SettingsType", bound=Settings)


@cache
def marks_of(settings: type[Settings], name: str) -> set[Mark]:
    """The marks of a field, including those inside a type such as `Source | None`."""
    field = settings.model_fields[name]
    return {part for part in (*field.metadata, *_parts(field.annotation)) if isinstance(part, Mark)}


def _parts(annotation: Any) -> Iterator[Any]:
    for argument in get_args(annotation):
        yield argument
        yield from _parts(argument)


def _takes_only_numbers(annotation: Any) -> bool:
    """Pydantic would take `true` for 1 in such a field."""
    parts = [annotation, *_parts(annotation)]
    return (int in parts or float in parts) and bool not in parts


def unknown_name(name: object, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest known one."""
    choices = list(known)
    close = difflib.get_close_matches(str(name), choices, n=1)
    if close:
        return f"{name!r} is unknown. Did you mean {close[0]!r}?"
    if choices:
        return f"{name!r} is unknown. Choose from: {', '.join(choices)}."
    return f"{name!r} is unknown. Nothing can be named here."


def require_known(name: object, known: Iterable[str], place: str) -> None:
    choices = list(known)
    if name not in choices:
        raise InputError(f"{place}: {unknown_name(name, choices)}")


def parse(settings: type[SettingsType], given: Mapping[str, Any], place: str) -> SettingsType:
    """Check a part of the config and fill in its defaults. `place` says where it is, such as `config.tasks.clones`."""
    try:
        return settings.model_validate(given)
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0], place)) from None


def _explain(error: ErrorDetails, place: str) -> str:
    path = [str(part) for part in error["loc"] if part != "[key]"]
    if error["type"] == "missing":
        return f"{'.'.join([place, *path[:-1]])}: {path[-1]!r} is required."
    place = ".".join([place, *path])
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}"
    if error["type"] in ("model_type", "dict_type"):
        return f"{place}: {error['input']!r} should be a mapping of keys to values."
    # Pydantic's messages start with "Input should", "List should" and so on. The value reads better in that place.
    _, should, demand = error["msg"].partition(" should ")
    if should:
        return f"{place}: {error['input']!r} should {demand}."
    return f"{place}: {error['msg']}."


def departures(settings: Settings, defaults: Settings | None = None) -> list[str]:
    """The settings that differ from their defaults, each written as `epochs 5 (50)`."""
    found = []
    nested = []
    for name, field in type(settings).model_fields.items():
        value = getattr(settings, name)
        if defaults is not None:
            default = getattr(defaults, name)
        elif field.is_required():
            continue
        else:
            default = field.get_default(call_default_factory=True)
        if isinstance(value, Settings):
            nested += departures(value, default)
        elif default is not None and value != default and Mark.VARIES not in marks_of(type(settings), name):
            found.append(f"{name} {written(value)} ({written(default)})")
    return found + nested


def written(value: object) -> str:
    """A value as one would write it in a config: 30, and not 30.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
