"""How much of a test set a model could have met before: in its training set, or in the pre-training corpus."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.encode import in_training
from codevecs.languages.tree import parse

_PREFIX = 5  # tokens; a shorter program is not looked for, since finding it would not show a copy


def found_in_corpus(texts: Iterable[str], corpus: Path) -> set[str]:
    """Those of the texts, each tokens joined by spaces, that stand whole in a line of the corpus."""
    wanted, found = set(texts), set()
    lengths: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for text in wanted:
        tokens = text.split()
        lengths[tuple(tokens[:_PREFIX])].add(len(tokens))
    with corpus.open(encoding="utf-8") as lines:
        for tokens in map(str.split, lines):
            for start, prefix in enumerate(zip(*(tokens[skip:] for skip in range(_PREFIX)), strict=False)):
                if prefix in lengths:
                    found |= wanted & {" ".join(tokens[start : start + length]) for length in lengths[prefix]}
    return found


def leakage(datasets: Iterable[tuple[str, Dataset]], corpus: Path) -> pd.DataFrame:
    """Percentages of test examples. Programs with the same tokens are the same; a pair counts if either was met."""
    tests: dict[str, np.ndarray] = {}
    seen: dict[str, float] = {}
    for name, dataset in datasets:
        trees = map(parse, dataset.programs["code"], dataset.programs["language"])
        texts = np.array([" ".join(tree.tokens()) for tree in trees], object)
        test = dataset.examples[dataset.examples["split"] == "test"]
        tests[name] = texts[test.filter(["program", "other"]).to_numpy()]
        seen[name] = _share(tests[name], set(texts[in_training(dataset) > 0]))
    copied = found_in_corpus((text for texts in tests.values() for text in texts.ravel()), corpus)
    rows = [(name, len(texts), seen[name], _share(texts, copied)) for name, texts in tests.items()]
    return pd.DataFrame(rows, columns=["dataset", "n_test", "in_training", "in_corpus"])


def _share(examples: np.ndarray, known: set[str]) -> float:
    return 100 * float(np.mean([not known.isdisjoint(programs) for programs in examples]))
