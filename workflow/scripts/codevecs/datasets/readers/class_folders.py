"""Read a folder of programs for each class."""

from typing import Literal, TypeVar

import numpy as np
import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Limit, Source
from codevecs.datasets.class_programs import distinct_programs
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.language_check import refuse_other_language
from codevecs.datasets.program_files import FileEncoding, is_hidden
from codevecs.datasets.rankings import retrieval_dataset
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.errors import InputError
from codevecs.languages.registry import LanguageName

Item = TypeVar("Item")


class ClassFolders(Reader):
    """A folder of programs for each class, as POJ-104 has. Exact copies within a class are dropped."""

    folder: Source
    """Holds a folder of programs for each class."""
    seed: SplitSeed = 1
    language: LanguageName = "cpp"
    """The language of the programs. `cpp` reads C as well."""
    encoding: FileEncoding = UTF_8
    task: Literal["classification", "retrieval"] = "classification"
    """With `retrieval`, each program is to find the others of its class."""
    classes: Limit = 0
    """The number of classes that are drawn. 0 takes all."""
    per_class: Limit = 0
    """The number of programs that are drawn from each class. 0 takes all."""

    def task_name(self) -> str:
        return self.task

    def read(self, files: Files) -> Dataset:
        root = files["folder"]
        entries = sorted(path for path in root.glob("*") if not is_hidden(path.name))
        folders = [path for path in entries if path.is_dir()]
        if not folders:
            raise InputError(f"{root} should hold a folder of programs for each class, and holds none.")
        left_out: LeftOut = [(path.name, "it is in no class's folder") for path in entries if not path.is_dir()]
        rows = []
        rng = np.random.default_rng(self.seed)
        folders = _drawn(folders, self.classes, rng)
        for folder in folders:
            programs = distinct_programs(folder, self.language, self.encoding, left_out)
            rows += [(name, programs[name], folder.name) for name in _drawn(list(programs), self.per_class, rng)]
        examples = pd.DataFrame(rows, columns=["id", "code", "label"])
        refuse_other_language(examples["code"].tolist(), self.language, root)
        facts = {"classes": len(folders)}
        if self.task == "retrieval":
            return retrieval_dataset(examples.assign(language=self.language), self.seed, facts, left_out)
        examples["group"] = examples["id"]
        examples["split"] = split_groups(examples["group"], Shares(train=3, validation=1, test=1), self.seed)
        return Dataset.of_programs(examples, self.language, facts, left_out)


def _drawn(items: list[Item], count: int, rng: np.random.Generator) -> list[Item]:
    """`count` of the items, in their order. 0 takes all."""
    return [items[place] for place in sorted(rng.permutation(len(items))[: count or None])]
