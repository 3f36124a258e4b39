"""How much of a test set a model could have met before: in its training set, or in the pre-training corpus."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.datasets.dataset import Dataset, in_training, programs_of
from codevecs.languages.tree import parse

# A program is looked up by this many of its first tokens. A shorter one is never found, since it would not show a copy.
_PREFIX_TOKENS = 5


def leakage(datasets: Iterable[tuple[str, Dataset]], corpus: Path | None) -> pd.DataFrame:
    """For each named dataset, the percentages of its test examples that are in its training set and in the corpus.

    Programs with the same tokens count as the same program. A pair counts if either of its programs was met.
    """
    test_texts: dict[str, np.ndarray] = {}  # (test examples, programs in an example)
    met_in_training: dict[str, float] = {}
    for name, dataset in datasets:
        trees = map(parse, dataset.programs["code"], dataset.programs["language"])
        texts = np.array([" ".join(tree.tokens()) for tree in trees], object)
        test_texts[name] = texts[programs_of(dataset.examples, "test")]
        met_in_training[name] = _percentage_met(test_texts[name], set(texts[in_training(dataset)]))
    # The corpus is large, so it is read once for all the datasets.
    all_texts = {text for texts in test_texts.values() for text in texts.ravel()}
    in_corpus = _found_in_corpus(all_texts, corpus) if corpus else set()
    rows = [
        (name, len(texts), met_in_training[name], _percentage_met(texts, in_corpus))
        for name, texts in test_texts.items()
    ]
    return pd.DataFrame(rows, columns=["dataset", "n_test", "in_training", "in_corpus"])


def _found_in_corpus(texts: set[str], corpus: Path) -> set[str]:
    """Those of the texts that stand whole in a line of the corpus. Both have their tokens joined by spaces."""
    lengths_by_prefix: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for text in texts:
        tokens = text.split()
        lengths_by_prefix[tuple(tokens[:_PREFIX_TOKENS])].add(len(tokens))
    found = set()
    with corpus.open(encoding="utf-8") as lines:
        for tokens in map(str.split, lines):
            # Zipping shifted copies of the line gives its n-grams much faster than slicing at every token does.
            shifted = [tokens[shift:] for shift in range(_PREFIX_TOKENS)]
            for start, ngram in enumerate(zip(*shifted, strict=False)):
                if ngram in lengths_by_prefix:
                    found |= texts & {" ".join(tokens[start : start + length]) for length in lengths_by_prefix[ngram]}
    return found


def _percentage_met(examples: np.ndarray, met: set[str]) -> float:
    return 100 * float(np.mean([not met.isdisjoint(programs) for programs in examples]))
