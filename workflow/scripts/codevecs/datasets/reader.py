"""What a reader declares. Each module of `readers/` defines one."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from codevecs.config.registry import Registry
from codevecs.config.settings import Settings
from codevecs.datasets.dataset import Dataset
from codevecs.errors import InputError

# Where the files are, by the name of the setting that names them.
Files = Mapping[str, Path]

# The tasks whose labels are 0 and 1, and all those whose labels are classes.
BINARY_TASKS = ("clones", "logging", "defects")
CLASS_TASKS = (*BINARY_TASKS, "authorship", "classification")
# The tasks in which nothing is trained.
UNTRAINED_TASKS = ("similarity", "search", "name_search", "retrieval")


class Reader(Settings):
    """Turns files into a dataset. Its fields are its options, and those of the type `Source` are its inputs."""

    # The task that its datasets are for.
    for_task: ClassVar[str]
    # The metric of its datasets, where that is not the task's usual one.
    own_metric: ClassVar[str | None] = None
    # The columns that its examples have beyond the usual ones. A metric may need one.
    extra_columns: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def read(self, files: Files) -> Dataset:
        """Read the examples, and split them."""

    def task_name(self) -> str:
        return self.for_task

    def project_name(self) -> str | None:
        """The project whose code the dataset holds, where a source holds several and an option names one."""
        return None


READERS = Registry("readers", f"{__package__}.readers", Reader)  # type: ignore[type-abstract]


def read_dataset(name: str, reader: Reader, files: Files) -> Dataset:
    """Run a reader, and refuse a dataset that no model could be trained and tested on."""
    for option, path in files.items():
        if not path.exists():
            raise InputError(f"The dataset {name}, `{option}`: {path} does not exist.")
    dataset = reader.read(files)
    if reader.task_name() in UNTRAINED_TASKS:
        dataset.check_untrained(name)
    else:
        dataset.check(name)
    if reader.task_name() in CLASS_TASKS:
        dataset.check_classes(name)
    return dataset
