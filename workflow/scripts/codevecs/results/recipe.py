"""A recipe holds all that decides a result: its inputs, its settings and its code. Its hash is the result's key."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from codevecs.config.registry import import_class
from codevecs.config.settings import Mark, Settings
from codevecs.results.code import Code, code_of
from codevecs.results.hashes import digest
from codevecs.runtime.machine import Machine

_KEY_LENGTH = 20
_INPUT_MARKS = (Mark.SOURCE, Mark.PROJECT, Mark.EMBEDDING, Mark.MODEL)

Component = TypeVar("Component", bound=Settings)


class Input(ABC):
    """A file or folder that a recipe reads."""

    @property
    @abstractmethod
    def path(self) -> Path:
        """Where it is, or will be once the job that makes it has run."""

    @property
    @abstractmethod
    def identity(self) -> object:
        """What stands for its content in a key. This is known before any job runs, and does not depend on `path`."""

    @abstractmethod
    def sha256(self) -> str:
        """The hash of its content, for the record. It must exist."""

    def is_unchanged(self) -> bool:
        """Whether it still has the content that `identity` stands for."""
        return True


@dataclass(frozen=True)
class Configured(Generic[Component]):
    """A component and its settings as plain data, which a job's process can load before it has imported the class."""

    reference: str  # `module:Class`
    settings: dict[str, Any]
    # The settings that name an input. A key has the input's content in their place, so that moving it changes nothing.
    input_settings: tuple[str, ...]
    modules: tuple[str, ...]  # Those of the class and of its bases.

    @classmethod
    def of(cls, component: Component) -> "Configured[Component]":
        kind = type(component)
        return cls(
            reference=f"{kind.__module__}:{kind.__qualname__}",
            settings=component.model_dump(mode="json"),
            input_settings=tuple(name for mark in _INPUT_MARKS for name in component.marked(mark)),
            modules=tuple(base.__module__ for base in kind.__mro__ if issubclass(base, Settings)),
        )

    def create(self) -> Component:
        return import_class(self.reference).model_validate(self.settings)

    @property
    def identity(self) -> object:
        settings = {name: value for name, value in self.settings.items() if name not in self.input_settings}
        return [self.reference, settings]


@dataclass(frozen=True)
class Recipe(ABC):
    """How to compute one result. A subclass's fields are part of the key, unless they have `compare=False`."""

    # The store's folder for results of this kind.
    kind: ClassVar[str]

    @abstractmethod
    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        """Write the result's files into the empty folder `out`, and return the facts for its record."""

    @cached_property
    def code(self) -> Code:
        components = [part for _, part in self._parts() if isinstance(part, Configured)]
        modules = {type(self).__module__, *(module for component in components for module in component.modules)}
        return code_of(*sorted(modules))

    @cached_property
    def key(self) -> str:
        return self.key_without()

    def key_without(self, *ignored: str) -> str:
        """A key that recipes share if they differ only in these fields."""
        names = [field.name for field in fields(self) if field.compare and field.name not in ignored]
        values = {name: _identity(getattr(self, name)) for name in names}
        return digest([type(self).__name__, values, self.code.hash], _KEY_LENGTH)

    @cached_property
    def inputs(self) -> dict[str, Input]:
        """The inputs, by the name of their field or by their name within it."""
        return {name: part for name, part in self._parts() if isinstance(part, Input)}

    def _parts(self) -> Iterator[tuple[str, object]]:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, dict):
                yield from value.items()
            elif isinstance(value, list):
                yield from ((f"{field.name}/{place}", item) for place, item in enumerate(value))
            else:
                yield field.name, value


def _identity(value: object) -> object:
    if isinstance(value, Input | Configured):
        return value.identity
    if isinstance(value, dict):
        return {name: _identity(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_identity(item) for item in value]
    return value
