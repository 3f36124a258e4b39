"""The baseline that shows how much the removal of logging gives away."""

import pandas as pd

from codevecs.languages.grammars import concrete_tree
from codevecs.protocols.control import Control
from codevecs.tasks.task import Outcome, Trial


class EmptyBlocks(Control):
    """Predicts that a method logged if it has a block with no statement, as removing its logging may leave one."""

    title = "Empty blocks"
    order = 4
    tasks = ("logging",)

    def run(self, trial: Trial) -> Outcome:
        test = trial.data.split("test")
        programs = pd.read_parquet(trial.programs).iloc[trial.data.examples["program"].iloc[test]]
        found = map(has_empty_block, programs["code"], programs["language"])
        return Outcome(trial.predictions(test, prediction=list(map(int, found))))


def has_empty_block(code: str, language: str) -> bool:
    _, root = concrete_tree(code, language)
    waiting = [root]
    while waiting:
        node = waiting.pop()
        # The grammar calls comments extras. A block that holds only comments is empty.
        children = [child for child in node.named_children if not child.is_extra]
        if node.type == "block" and not children:
            return True
        waiting += children
    return False
