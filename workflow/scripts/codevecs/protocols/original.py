"""The protocol of both papers."""

from dataclasses import replace

from codevecs.protocols.protocol import Protocol, RandomTable, starting_vectors
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.vectors.spelling import TokenTable


class Original(Protocol):
    """The task's model starts from the embedding's rows as they are, and trains once with the task's settings."""

    def run(self, task: Task, table: TokenTable | RandomTable, trial: Trial) -> Outcome:
        vectors, facts = starting_vectors(task, table, trial)
        outcome = task.run(replace(trial, vectors=vectors))
        return Outcome(outcome.predictions, facts | outcome.facts)
