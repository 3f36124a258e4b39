"""The JSON records that stand beside each embedding, dataset and cell."""

import json
import platform
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codevecs.errors import InputError

FORMAT = 1
REVISION = "REVISION"  # the file, beside a downloaded model, that holds its commit
_LIBRARIES = ("numpy", "scipy", "pandas", "torch", "sklearn", "gensim", "numba", "transformers", "sacrebleu")


def versions() -> dict[str, str]:
    """Of the libraries that this job has used."""
    used = {name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules}
    return {"python": platform.python_version(), **used}


def write_record(path: str | Path, record: Mapping[str, Any]) -> None:
    whole = {"format": FORMAT, **record, "versions": versions()}
    Path(path).write_text(json.dumps(whole, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def read_record(path: str | Path) -> dict[str, Any]:
    record = json.loads(Path(path).read_text(encoding="utf-8"))
    if record["format"] > FORMAT:
        raise InputError(f"{path} has format {record['format']}, from a later codevecs. Upgrade to read it.")
    return record
