"""Write, copy and remove results so that a kill leaves either the whole of a file or none of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# A smaller file is copied, so that damage to one copy spares the other. A larger one is linked, to save the space.
_LINKED_BYTES = 2**20


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Give a path to write a file or a folder to, which takes the place of `target` once it is whole."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{os.getpid()}-{target.name}")
    remove(partial)
    try:
        yield partial
        if target.is_dir():
            remove(target)
        partial.replace(target)
    finally:
        remove(partial)


def remove_partials(target: Path) -> None:
    """Remove what killed jobs have staged for `target`. Only the holder of its lock may call this."""
    for partial in target.parent.glob(f".partial-*-{target.name}"):
        remove(partial)


def duplicate(source: Path, target: Path) -> None:
    """Give `target` the content of the file or folder `source`."""
    with staged(target) as partial:
        if source.is_dir():
            shutil.copytree(source, partial, copy_function=_duplicate_file)
        else:
            _duplicate_file(source, partial)


def _duplicate_file(source: str | Path, target: str | Path) -> None:
    if Path(source).stat().st_size >= _LINKED_BYTES:
        try:
            os.link(source, target)
            return
        except OSError:  # The file system has no hard links, or the two are on different ones.
            pass
    shutil.copyfile(source, target)
