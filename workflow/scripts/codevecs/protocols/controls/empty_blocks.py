"""Logging from what its removal leaves behind: a method logged if it has a block with no statement in it."""

import pandas as pd

from codevecs.languages.grammars import concrete_tree
from codevecs.tasks.task import Outcome, Trial


def has_empty_block(code: str, language: str) -> bool:
    waiting = [concrete_tree(code, language)[1]]
    while waiting:
        node = waiting.pop()
        children = [child for child in node.named_children if not child.is_extra]
        if node.type == "block" and not children:
            return True
        waiting += children
    return False


def run(trial: Trial) -> Outcome:
    test = trial.data.split("test")
    programs = pd.read_parquet(trial.files["programs"]).iloc[trial.data.examples["program"].iloc[test]]
    found = map(has_empty_block, programs["code"], programs["language"])
    return Outcome(trial.predictions(test, prediction=[int(one) for one in found]))
