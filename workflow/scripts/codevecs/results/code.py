"""The hash of the code that can change a result's numbers: some modules, and all that they import."""

import ast
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import NamedTuple

from codevecs.results.hashes import digest

# These decide how a job runs and where its result is kept, but none of its numbers.
_PLUMBING = ("codevecs.config", "codevecs.errors", "codevecs.results", "codevecs.runtime")


@dataclass(frozen=True)
class Code:
    """The code of one kind of job, as it was when the job was planned."""

    modules: tuple[str, ...]
    hash: str
    # A checksum of each file's bytes, by module. Comparing these is much quicker than hashing the code again.
    checksums: tuple[tuple[str, int], ...]

    def is_unchanged(self) -> bool:
        """For a job's own process: whether it would run the code that was planned."""
        if all(_checksum(module) == checksum for module, checksum in self.checksums):
            return True
        return code_of(*self.modules).hash == self.hash


class _Module(NamedTuple):
    hash: str
    imports: frozenset[str]


@cache
def code_of(*modules: str) -> Code:
    """The code of these modules, and of all that they import from their own packages or from a user's files.

    Installed libraries are left out, so that a reinstall retrains nothing. Each record gives their versions.
    """
    own_packages = {"codevecs", *(module.partition(".")[0] for module in modules)}
    hashes: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in hashes and _counts(module, own_packages):
            parsed = _parse(module)
            hashes[module] = parsed.hash
            waiting += parsed.imports
    return Code(modules, digest(hashes), tuple((module, _checksum(module)) for module in sorted(hashes)))


def _counts(module: str, own_packages: set[str]) -> bool:
    package = module.partition(".")[0]
    if package in sys.stdlib_module_names or ".".join(module.split(".")[:2]) in _PLUMBING:
        return False
    file = _source_file(module)
    if file is None:
        return False
    return package in own_packages or not {"site-packages", "dist-packages"} & set(file.parts)


@cache
def _source_file(module: str) -> Path | None:
    """Find a module's file without importing it. None for a name that is no module, or has no Python source."""
    package, *inner = module.split(".")
    try:
        spec = find_spec(package)
    except ValueError:  # An interactive session's `__main__` has no file.
        return None
    if spec is None:
        return None
    if spec.submodule_search_locations is None:
        return Path(spec.origin) if not inner and spec.origin and spec.origin.endswith(".py") else None
    for location in spec.submodule_search_locations:
        stem = Path(location, *inner)
        for file in (stem / "__init__.py", stem.with_suffix(".py")):
            if file.is_file():
                return file
    return None


@cache
def _source(module: str) -> bytes:
    file = _source_file(module)
    return file.read_bytes() if file else b""


def _checksum(module: str) -> int:
    return zlib.crc32(_source(module))


@cache
def _parse(module: str) -> _Module:
    tree = ast.parse(_source(module))
    is_package = str(_source_file(module)).endswith("__init__.py")
    package = module if is_package else module.rpartition(".")[0]
    imports = set()
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            # In `from a import b`, `b` may be a module or a name within `a`.
            parent = resolve_name("." * node.level + (node.module or ""), package)
            imports |= {parent, *(f"{parent}.{alias.name}" for alias in node.names)}
    return _Module(digest(_meaning(tree)), frozenset(imports))


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes outside expressions. They are few, and include every import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _meaning(node: object) -> object:
    """A syntax tree as plain lists, without comments, docstrings, layout or the wording of error messages.

    Empty fields are left out too, because each version of Python adds some.
    """
    if isinstance(node, list):
        return [_meaning(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        return ["raise", _meaning(node.exc.func)]
    if isinstance(node, ast.AST):
        meaning: list[object] = [type(node).__name__]
        for name in node._fields:
            value = getattr(node, name, None)
            if value is not None and (inner := _meaning(value)):
                meaning.append((name, inner))
        return meaning
    return repr(node)


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
