"""Run a dataset's reader."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from codevecs.datasets.dataset import Dataset
from codevecs.errors import InputError


def read_dataset(name: str, params: Mapping[str, Any]) -> Dataset:
    """`params` are those of `Plan.dataset`."""
    files = {key: Path(path) for key, path in params["files"].items()}
    for key, path in files.items():
        if not path.exists():
            raise InputError(f"The dataset {name}, `{key}`: {path} does not exist.")
    dataset = import_module(f"codevecs.datasets.readers.{params['reader']}").read(files, params["options"])
    dataset.check(name)
    return dataset
