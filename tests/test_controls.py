"""The baselines, on data built to give each of them everything or nothing."""

import numpy as np
import pandas as pd
import pytest

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.pairs import pair_dataset, split_pairs
from codevecs.datasets.view import encode
from codevecs.datasets.views.bag import Bag
from codevecs.datasets.views.statements import Statements
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.metrics.f1 import F1
from codevecs.protocols.controls.empty_blocks import has_empty_block
from codevecs.protocols.controls.ids import Ids
from codevecs.tasks.defects import Defects
from codevecs.tasks.task import Trial

IDF = 1 + np.log(3 / 2)


def ids_score(split_by):
    """Clones are those whose ids agree modulo 5."""
    first, second = np.random.default_rng(0).integers(100, size=(2, 3000))
    pairs = pd.DataFrame({"id1": first, "id2": second, "label": (first % 5 == second % 5).astype(int)}).query(
        "id1 != id2"
    )
    code = {key: f"void f{key}() {{}}" for key in range(100)}
    dataset = split_pairs(pair_dataset(pairs, code, JAVA_MEMBER, facts={}), split_by, seed=1)
    data, _ = encode(dataset, Statements())
    trial = Trial(data, np.empty(0), F1(), seed=1)
    return trial.metric.score(Ids().run(trial).predictions)


def test_ids_solve_a_split_by_pair_and_not_one_by_function():
    assert ids_score("pair") > 95
    assert ids_score("function") < 35


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (a) {}", True),
        ("try { a(); } catch (E e) { /* why */ }", True),
        ("int[] a = {};", False),
        ('a("{}");', False),
    ],
)
def test_empty_blocks(body, expected):
    assert has_empty_block(f"void f() {{ {body} }}", JAVA_MEMBER) == expected


@pytest.mark.parametrize(
    ("composition", "expected"),
    [("sum", 12), ("mean", 4), ("tfidf_sum", 2 + 10 * IDF), ("tfidf_mean", (2 + 10 * IDF) / (2 + IDF))],
)
def test_compositions(composition, expected):
    """`int` is 1 and in both training files; `a` is 10 and in one. The test file counts for nothing."""
    rows = pd.DataFrame({"id": list("xyz"), "code": ["int a; int", "int", "a"], "split": ["train", "train", "test"]})
    data, _ = encode(Dataset.of_programs(rows, "java", {}), Bag())
    vectors = data.vocabulary["token"].map({"int": 1, "a": 10}).fillna(0).to_numpy()[:, None]
    composed = Defects(composition=composition).features(Trial(data, vectors, F1(), seed=1))
    assert composed[0, 0] == pytest.approx(expected)
