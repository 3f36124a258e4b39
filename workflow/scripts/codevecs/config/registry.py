"""Find a component, such as a reader or an embedding method, by the name that the config gives it."""

import inspect
import pkgutil
import sys
from collections.abc import Mapping
from functools import cached_property
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Generic, TypeVar

from codevecs.config.settings import Settings, parse, unknown_name
from codevecs.errors import InputError

Component = TypeVar("Component", bound=Settings)


def import_class(reference: str) -> Any:
    """Import `module:Class`. The module is installed, or is in the folder that the study runs in."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return pkgutil.resolve_name(reference)


class Registry(Generic[Component]):
    """The components of one kind. Each is a subclass of `base`, whose fields are its settings.

    A name is one of three things: a module of `package` that defines such a class, an entry point in the group
    `codevecs.<kind>`, or a user's own `module:Class`.
    """

    def __init__(self, kind: str, package: str, base: type[Component]) -> None:
        self.kind = kind
        self.base = base
        self._package = package
        self._found: dict[str, type[Component]] = {}

    @cached_property
    def _modules(self) -> list[str]:
        listed = pkgutil.iter_modules(import_module(self._package).__path__)
        # A module whose name starts with an underscore holds a base class.
        return [module.name for module in listed if not module.ispkg and not module.name.startswith("_")]

    def _defined_in(self, module_name: str) -> type[Component] | None:
        """The component that a module of the package defines. A module of shared code has none."""
        module = import_module(f"{self._package}.{module_name}")
        for value in vars(module).values():
            if self._is_component(value) and value.__module__ == module.__name__:
                return value
        return None

    def _is_component(self, value: Any) -> bool:
        return inspect.isclass(value) and issubclass(value, self.base) and not inspect.isabstract(value)

    def built_in(self) -> dict[str, type[Component]]:
        """Every component of the package, by name."""
        return {name: component for name in self._modules if (component := self._defined_in(name))}

    def find(self, name: str, place: str = "config") -> type[Component]:
        """The class that a name stands for. `place` says where the config has the name, for error messages."""
        if name not in self._found:
            self._found[name] = self._look_up(name, place)
        return self._found[name]

    def has(self, name: str) -> bool:
        try:
            self.find(name)
        except InputError:
            return False
        return True

    def create(self, name: str, settings: Mapping[str, Any] | None = None, place: str = "config") -> Component:
        """A component with these settings, and the defaults for the rest."""
        return parse(self.find(name, place), settings or {}, place)

    def _look_up(self, name: str, place: str) -> type[Component]:
        if ":" in name:
            return self._import(name, place)
        if name in self._modules and (component := self._defined_in(name)):
            return component
        installed = entry_points(group=f"codevecs.{self.kind}")
        if name in installed.names:
            return self._import(f"{installed[name].module}:{installed[name].attr}", place)
        raise InputError(f"{place}: {unknown_name(name, [*self.built_in(), *sorted(installed.names)])}")

    def _import(self, reference: str, place: str) -> type[Component]:
        try:
            component = import_class(reference)
        except (ImportError, AttributeError, SyntaxError, TypeError, ValueError) as error:
            raise InputError(
                f"{place}: {reference} cannot be imported: {error}. "
                f"Write `module:Class`, for a module that is installed or is in {Path.cwd()}."
            ) from error
        if not self._is_component(component):
            needed = ", ".join(sorted(self.base.__abstractmethods__))
            raise InputError(f"{place}: {reference} must be a subclass of {self.base.__name__} that defines {needed}.")
        return component
