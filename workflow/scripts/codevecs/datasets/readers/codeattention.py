"""Read the method naming dataset of Allamanis et al. (2016)."""

import json
from pathlib import Path
from typing import Annotated

import pandas as pd
from pydantic import Field

from codevecs.config.settings import Source
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.errors import InputError

# The dataset puts these around each identifier and each body. They are not code.
_MARKS = {"<id>", "</id>", "<sentence_start>", "<sentence_end>", "<sentence_end/>"}


class CodeAttention(Reader):
    """One project of Allamanis et al.'s (2016) own dataset: a JSON array of methods to train on, and one to test on."""

    for_task = "naming"

    folder: Source
    """Holds `<name>_train_methodnaming.json` and `<name>_test_methodnaming.json`."""
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$")]
    """The project, as the names of its two files have it."""
    seed: SplitSeed = 1

    def project_name(self) -> str:
        return self.name

    def read(self, files: Files) -> Dataset:
        left_out: LeftOut = []
        training = _read_methods(files["folder"], f"{self.name}_train_methodnaming.json", left_out)
        test = _read_methods(files["folder"], f"{self.name}_test_methodnaming.json", left_out)
        # Validation takes whole source files from training. A `filename` may end in the method's name, after a colon.
        source_file = training["file"].str.replace(r"(?<=\.java):.*", "", regex=True)
        splits = split_groups(source_file, Shares(train=65, validation=5, test=0), self.seed)
        examples = pd.concat([training.assign(split=splits), test.assign(split="test")], ignore_index=True)
        examples["group"] = examples["id"]
        return Dataset.of_programs(examples, "subtokens", {"methods": len(examples)}, left_out)


def _read_methods(folder: Path, file_name: str, left_out: LeftOut) -> pd.DataFrame:
    """The methods that have both a body and a name, from the first file of this name below the folder."""
    paths = sorted(folder.rglob(file_name))
    if not paths:
        raise InputError(f"{folder} holds no {file_name}.")
    path, *others = paths
    left_out += [(other.relative_to(folder).as_posix(), "an earlier file has the same name") for other in others]
    try:
        methods = json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
        rows = [
            (f"{file_name}:{number}", _joined(method["tokens"]), _joined(method["name"]), method["filename"])
            for number, method in enumerate(methods)
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not an array of objects with `filename`, `name` and `tokens`: {error}") from error
    table = pd.DataFrame(rows, columns=["id", "code", "label", "file"])
    is_whole = (table["code"] != "") & (table["label"] != "")
    left_out += [(key, "the method has no name or no body") for key in table["id"][~is_whole]]
    return table[is_whole]


def _joined(tokens: list[str]) -> str:
    """Lower-cased tokens with spaces between them. A space inside a literal becomes `␣`, to keep it one token."""
    return " ".join("␣".join(token.lower().split()) for token in tokens if token.lower() not in _MARKS).strip()
