"""What the tasks have in common in which vectors are only compared, and nothing is trained."""

from codevecs.datasets.views.texts import Texts
from codevecs.tasks.task import Outcome, Task, Trial


class UntrainedTask(Task):
    """Neither paper has a model for it, so it runs under `frozen` alone. Its other settings have no effect there."""

    has_model = False
    neural = False

    encoding: Texts = Texts()
    """What an embedding sees of a program."""

    def run(self, trial: Trial) -> Outcome:
        raise TypeError(f"{self.title} has no model to train.")
