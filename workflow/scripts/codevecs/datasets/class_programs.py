"""Read programs that are laid out as in POJ-104, with a folder for each class."""

from pathlib import Path

from codevecs.datasets.dataset import LeftOut
from codevecs.datasets.program_files import programs_in, visible_files
from codevecs.errors import InputError


def distinct_programs(folder: Path, language: str, encoding: str, left_out: LeftOut) -> dict[str, str]:
    """The code of one class's programs, by `<class>/<file>`. Copies are dropped, since they could span two splits."""
    names = [f"{folder.name}/{name}" for name in visible_files(folder)] if folder.is_dir() else []
    left_out += [(name, "it is in a sub-folder of its class") for name in names if name.count("/") > 1]
    direct = [name for name in names if name.count("/") == 1]
    name_of_code: dict[str, str] = {}
    for name, code in programs_in(folder.parent, direct, language, encoding, left_out).items():
        name_of_code.setdefault(code, name)
    if not name_of_code:
        raise InputError(f"{folder} should hold the programs of one class, and holds none.")
    return {name: code for code, name in name_of_code.items()}
