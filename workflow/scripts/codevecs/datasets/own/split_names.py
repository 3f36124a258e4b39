"""The names that people give to splits, in a table's cells and in the names of files and folders."""

import re

SPLIT_OF_NAME = {
    "train": "train",
    "training": "train",
    "validation": "validation",
    "validate": "validation",
    "valid": "validation",
    "val": "validation",
    "dev": "validation",
    "test": "test",
    "testing": "test",
}
# One of those names as a word, such as in `java_train_0.jsonl`, `Testing data` or `javaTrainSet.csv`.
SPLIT_WORD = re.compile(
    rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{'|'.join(sorted(SPLIT_OF_NAME, reverse=True))})(?i:set|data)?(?![a-z])"
)


def splits_in(name: str) -> set[str]:
    """The splits that a path mentions."""
    words = [word.lower().removesuffix("set").removesuffix("data") for word in SPLIT_WORD.findall(name)]
    return {SPLIT_OF_NAME[word] for word in words}
