"""Hashes that go into a rule's params, so that Snakemake reruns what a change affects and nothing else."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from codevecs.io.home import PACKAGE


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _file(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _read(module: str) -> tuple[str, frozenset[str]]:
    """A module's code without comments, docstrings or layout, and the modules of this package that it imports."""
    tree = ast.parse(_file(module).read_bytes())
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
        elif isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            imported |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    own = frozenset(name for name in imported if name.startswith("codevecs.") and _file(name).is_file())
    return ast.unparse(tree), own


@cache
def code_hash(*modules: str) -> str:
    """Of the given modules, named without `codevecs.`, and of all that they import from this package."""
    code: dict[str, str] = {}
    waiting = {f"codevecs.{module}" for module in modules}
    while waiting:
        module = waiting.pop()
        code[module], imported = _read(module)
        waiting |= imported - code.keys()
    return digest(code)


@cache
def folder_hash(folder: Path) -> str:
    """Of the names, sizes and times of a local source's files. A folder's own time misses edits deeper down."""
    files = sorted(path for path in [folder, *folder.rglob("*")] if ".git" not in path.parts and path.is_file())
    return digest([(str(path.relative_to(folder)), path.stat().st_size, path.stat().st_mtime_ns) for path in files])


def content_hash(paths: Iterable[Path]) -> str:
    """SHA-256 of a file's bytes. For several files, or a folder, that of their hashes end to end."""
    files = [file for path in paths for file in (sorted(path.rglob("[!.]*")) if path.is_dir() else [path])]
    hashes = []
    for path in filter(Path.is_file, files):
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
