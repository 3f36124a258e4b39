"""Read programs that are laid out as in POJ-104, with a folder for each class."""

from pathlib import Path

from codevecs.errors import InputError
from codevecs.languages.files import decode


def class_folders(root: Path) -> list[Path]:
    return [path for path in _visible(root) if path.is_dir()]


def distinct_programs(folder: Path) -> dict[str, str]:
    """The code of one class's programs, by `<class>/<file>`. Copies are dropped, since they could span two splits."""
    name_of_content: dict[bytes, str] = {}
    for path in _visible(folder):
        if path.is_file():
            name_of_content.setdefault(path.read_bytes(), f"{folder.name}/{path.name}")
    if not name_of_content:
        raise InputError(f"{folder} should hold the programs of one class, and holds none.")
    return {name: decode(content) for content, name in name_of_content.items()}


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith("."))
