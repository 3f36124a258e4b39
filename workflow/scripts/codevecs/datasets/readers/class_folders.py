"""Read a folder of programs for each class."""

import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.config.settings import Source
from codevecs.datasets.class_programs import distinct_programs
from codevecs.datasets.dataset import Dataset, LeftOut
from codevecs.datasets.language_check import refuse_other_language
from codevecs.datasets.program_files import FileEncoding, is_hidden
from codevecs.datasets.reader import Files, Reader
from codevecs.datasets.splits import Shares, SplitSeed, split_groups
from codevecs.errors import InputError
from codevecs.languages.registry import LanguageName


class ClassFolders(Reader):
    """A folder of programs for each class, as POJ-104 has. Exact copies within a class are dropped."""

    for_task = "classification"

    folder: Source
    """Holds a folder of programs for each class."""
    seed: SplitSeed = 1
    language: LanguageName = "cpp"
    """The language of the programs. `cpp` reads C as well."""
    encoding: FileEncoding = UTF_8

    def read(self, files: Files) -> Dataset:
        root = files["folder"]
        entries = sorted(path for path in root.glob("*") if not is_hidden(path.name))
        folders = [path for path in entries if path.is_dir()]
        if not folders:
            raise InputError(f"{root} should hold a folder of programs for each class, and holds none.")
        left_out: LeftOut = [(path.name, "it is in no class's folder") for path in entries if not path.is_dir()]
        rows = []
        for folder in folders:
            programs = distinct_programs(folder, self.language, self.encoding, left_out)
            rows += [(name, code, folder.name) for name, code in programs.items()]
        examples = pd.DataFrame(rows, columns=["id", "code", "label"])
        refuse_other_language(examples["code"].tolist(), self.language, root)
        examples["group"] = examples["id"]
        examples["split"] = split_groups(examples["group"], Shares(train=3, validation=1, test=1), self.seed)
        return Dataset.of_programs(examples, self.language, {"classes": len(folders)}, left_out)
