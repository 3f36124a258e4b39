"""What a control declares. Each module of `controls/` defines one."""

from abc import abstractmethod
from typing import ClassVar

from codevecs.config.registry import Registry
from codevecs.config.settings import Settings
from codevecs.tasks.task import Outcome, Trial


class Control(Settings):
    """A baseline that uses no embedding."""

    title: ClassVar[str]
    # Its place among the controls in a table.
    order: ClassVar[int] = 100
    # The tasks that it can run on. It runs on all of them unless the config's `controls` lists fewer.
    tasks: ClassVar[tuple[str, ...]]
    # The only reader whose datasets have what it needs, if there is such a limit.
    needs_reader: ClassVar[str | None] = None

    @abstractmethod
    def run(self, trial: Trial) -> Outcome:
        """Fit the baseline, and predict the test set."""


CONTROLS = Registry("controls", f"{__package__}.controls", Control)  # type: ignore[type-abstract]
