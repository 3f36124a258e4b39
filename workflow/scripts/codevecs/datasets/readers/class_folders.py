"""Read a folder of programs for each class."""

from typing import Literal

import pandas as pd

from codevecs.config.settings import Source
from codevecs.datasets.class_programs import class_folders, distinct_programs
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups


class ClassFolders(Reader):
    """A folder of programs for each class, as POJ-104 has. Exact copies within a class are dropped."""

    for_task = "classification"

    folder: Source
    """Holds a folder of programs for each class."""
    seed: SplitSeed = 1
    language: Literal["cpp", "java"] = "cpp"
    """The language of the programs. C is read as `cpp`."""

    def read(self, files: Files) -> Dataset:
        folders = class_folders(files["folder"])
        rows = [(name, code, folder.name) for folder in folders for name, code in distinct_programs(folder).items()]
        examples = pd.DataFrame(rows, columns=["id", "code", "label"])
        examples["group"] = examples["id"]
        examples["split"] = split_groups(examples["group"], Shares(train=3, validation=1, test=1), self.seed)
        return Dataset.of_programs(examples, self.language, {"classes": len(folders)})
