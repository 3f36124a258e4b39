"""The steps of the protocol `tuned`: equal tables, the choice of examples, leaks, the search and the flags."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from codevecs.datasets.dataset import Dataset, programs_of
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.leak_free import without_leaks
from codevecs.datasets.pairs import pair_dataset, split_pairs
from codevecs.datasets.view import encode
from codevecs.datasets.vocabulary import number_symbols
from codevecs.errors import InputError
from codevecs.metrics.accuracy import Accuracy
from codevecs.metrics.auc import Auc
from codevecs.metrics.bleu import Bleu
from codevecs.protocols.protocol import RandomTable
from codevecs.protocols.tuned import Tuned
from codevecs.protocols.tuning.examples import folds_of, with_fewer_labels, with_validation_set
from codevecs.protocols.tuning.tables import equalised_vectors, seeded_rows
from codevecs.protocols.tuning.tfidf import TunedTfIdf
from codevecs.tasks.classification import Classification
from codevecs.tasks.comments import Comments
from codevecs.tasks.defects import Defects
from codevecs.tasks.task import Trial
from codevecs.vectors.spelling import open_embedding
from codevecs.vectors.store import write_vectors

TOKENS = [f"t{number}" for number in range(60)]
VOCABULARY = pd.DataFrame({"token": TOKENS, "spelling": TOKENS, "count": 1})
CNN = Classification(epochs=2, filters=4, widths=[2], batch_size=16, dropout=0)


def table_of(folder, rows, keys=TOKENS):
    path = folder / f"{len(list(folder.iterdir()))}.bin"
    write_vectors(path, keys[: len(rows)], rows)
    return open_embedding(path, folder / "no subwords")


def encoded(programs, labels, splits):
    examples = pd.DataFrame({"label": labels, "split": splits})
    examples = examples.assign(id=examples.index.astype(str), group=examples.index.astype(str), program=examples.index)
    tokens, vocabulary = number_symbols(programs, np.ones(len(programs)))
    return Encoded(examples, vocabulary, {"tokens": tokens})


def two_classes(count=150, splits=("train", "train", "train", "validation", "test"), signal=True):
    rng = np.random.default_rng(0)
    labels = np.arange(count) % 2
    programs = [[*rng.choice(TOKENS[2:], 6), TOKENS[label if signal else 0]] for label in labels]
    return encoded(programs, labels, np.resize(splits, count))


def trial_of(data, metric=None, **more):
    return Trial(data, np.empty((0, 0)), metric or Accuracy(), **({"seed": 1} | more))


def test_a_random_row_depends_only_on_its_token_and_its_table():
    rows = seeded_rows(pd.Series(TOKENS), 30, seed=1)
    assert np.array_equal(seeded_rows(pd.Series(["other", "t7"]), 30, seed=1)[1], rows[7])
    many = pd.Series([f"t{number}" for number in range(5000)])
    two_tables = np.hstack([seeded_rows(many, 10, seed) for seed in (1, 2)])
    assert np.abs(np.corrcoef(two_tables.T) - np.eye(20)).max() < 0.06
    assert two_tables.std() == pytest.approx(3**-0.5, rel=0.01)


@pytest.mark.parametrize("own_width", [3, 8, 20])
def test_every_table_has_the_width_centre_and_scale_of_none(tmp_path, own_width):
    rows = 5 + 40 * np.random.default_rng(0).normal(size=(45, own_width))
    own, facts = equalised_vectors(CNN, table_of(tmp_path, rows), VOCABULARY, width=8)
    random, _ = equalised_vectors(CNN, RandomTable(0, draw=1), VOCABULARY, width=8)
    assert own.shape == random.shape == (60, 8)
    assert facts["coverage"]["types"] == 0.75
    known = own[:45, :own_width]
    assert np.abs(known.mean(axis=0)).max() < 1e-6
    assert known.std() == pytest.approx(random.std(), rel=1e-4)
    assert random.std() == pytest.approx(CNN.random_range / 3**0.5, rel=0.02)
    assert own[45:].std() == pytest.approx(random.std(), rel=0.15)
    # Apart from the scale, the distances are those of the file, or of its first principal components.
    ratios = pdist(known) / pdist(PCA(min(own_width, 8)).fit_transform(rows))
    assert ratios.std() < 1e-4 * ratios.mean()


def test_a_file_that_tells_no_tokens_apart_is_refused(tmp_path):
    with pytest.raises(InputError, match="one vector for all 60"):
        equalised_vectors(CNN, table_of(tmp_path, np.ones((60, 4))), VOCABULARY, width=4)


@pytest.mark.parametrize("task", [CNN, Defects()], ids=["network", "linear"])
@pytest.mark.parametrize("own_width", [8, 20])
def test_a_file_times_sixteen_or_a_sixteenth_gives_the_same_predictions(tmp_path, task, own_width):
    rows = np.random.default_rng(0).normal(size=(45, own_width)).astype(np.float32)
    usual, *scaled = (
        Tuned(width=8).run(task, table_of(tmp_path, factor * rows), trial_of(two_classes())).predictions
        for factor in (1, 16, 1 / 16)
    )
    assert usual["probability"].nunique() > 10
    assert all(one.equals(usual) for one in scaled)


@pytest.mark.parametrize("task", [CNN, Defects(), None], ids=["network", "linear", "tfidf"])
@pytest.mark.parametrize("splits", [("train", "train", "train", "validation", "test"), ("train", "train", "test")])
def test_no_choice_depends_on_the_test_labels(task, splits):
    data = two_classes(splits=splits)
    is_test = data.examples["split"] == "test"
    flipped = replace(data, examples=data.examples.assign(label=data.examples["label"] ^ is_test))
    trials = [trial_of(one, Auc(), labels=40) for one in (data, flipped)]
    first, second = (
        Tuned(width=8).run(task, RandomTable(0, 1), one) if task else TunedTfIdf().run(one) for one in trials
    )
    assert first.predictions["probability"].equals(second.predictions["probability"])
    assert first.facts["validation"] == second.facts["validation"]
    assert first.facts["labels"] == 40


def test_few_labels_hold_every_class_in_proportion_and_leave_the_test_set_whole():
    labels = [0] * 700 + [1] * 280 + [2] * 20
    data = encoded([["a"]] * 1000, labels, np.resize(["train", "train", "validation", "test"], 1000))
    first, second = (with_fewer_labels(data, 50, seed).examples for seed in (1, 2))
    assert first["split"].value_counts().to_dict() == {"test": 250, "train": 50, "validation": 50}
    assert first[first["split"] == "train"]["label"].value_counts().tolist() == [35, 14, 1]
    assert set(first["id"]) != set(second["id"])


def test_a_token_that_the_few_labels_never_had_is_unknown(tmp_path):
    """Two test programs differ only in such a token, so they get one prediction, though the file has both."""
    programs = [["t0", "t1", "t2"], ["t1", "t2", "t3"]] * 10 + [["t0", "t8"], ["t0", "t9"], ["t3", "t8"]]
    data = encoded(programs, [0, 1] * 10 + [0, 1, 1], ["train"] * 20 + ["test"] * 3)
    table = table_of(tmp_path, np.random.default_rng(0).normal(size=(10, 4)))
    first, second, third = Tuned(width=4).run(Defects(), table, trial_of(data, Auc())).predictions["probability"]
    assert first == second != third


def test_folds_keep_groups_whole_unless_the_groups_are_the_classes():
    files = pd.DataFrame({"id": range(90), "group": np.arange(90) // 3, "label": np.arange(90) // 3 % 2})
    folds = pd.Series(folds_of(files, 5, seed=1))
    assert (folds.groupby(files["group"]).nunique() == 1).all()
    assert (pd.crosstab(folds, files["label"]) == 9).all(axis=None)
    authors = files.assign(group=np.arange(90) // 10, label=np.arange(90) // 10)
    assert (pd.crosstab(folds_of(authors, 5, seed=1), authors["label"]) == 2).all(axis=None)


def test_five_seeds_hold_out_each_training_example_once():
    data = two_classes(splits=("train", "train", "test"))
    held_out = np.concatenate([with_validation_set(data, 5, seed).split("validation") for seed in range(1, 6)])
    assert sorted(held_out) == list(data.split("train"))


def test_tfidf_takes_subtokens_where_whole_names_never_repeat():
    programs = [
        [f"{'read' if number % 2 else 'write'}_{chr(97 + number % 26) * (2 + number // 26)}"] for number in range(100)
    ]
    data = encoded(programs, np.arange(100) % 2, np.resize(["train", "train", "train", "validation", "test"], 100))
    outcome = TunedTfIdf().run(trial_of(data, Auc()))
    assert outcome.facts["features"] == "subtokens"
    assert Auc().score(outcome.predictions) == 100


def test_flags():
    def run(data, rate, **tuning):
        return Tuned(width=8, **tuning).run(CNN, RandomTable(0, 1), trial_of(data, Auc(), learning_rate=rate))

    assert run(two_classes(), 0.05, epoch_factor=10).facts["flags"] == []
    assert "still improving" in run(two_classes(900), 0.001, epoch_factor=1).facts["flags"]
    same_programs = encoded(
        [["t0", "t1"]] * 50, np.arange(50) % 2, np.resize(["train"] * 3 + ["validation", "test"], 50)
    )
    assert run(same_programs, 0.01).facts["flags"] == ["no better than trivial"]
    diverged = run(two_classes(), 1e30)
    assert diverged.facts["flags"] == ["diverged"]
    assert Auc().score(diverged.predictions) == 50


def test_training_leaves_the_callers_arithmetic_as_it_was():
    Tuned(width=8).run(CNN, RandomTable(0, 1), trial_of(two_classes(900)))
    assert sys.float_info.min / 2 > 0


def test_a_small_training_set_has_more_epochs_to_get_going():
    """At this rate the validation score never changes, so a run ends as soon as its patience does."""

    def epochs(examples):
        trial = trial_of(two_classes(examples), Auc(), learning_rate=1e-30)
        return len(Tuned(width=8, patience=1).run(CNN, RandomTable(0, 1), trial).facts["history"])

    assert (epochs(900), epochs(210)) == (2, 5)


def test_clones_are_split_by_function():
    rng = np.random.default_rng(0)
    pairs = pd.DataFrame(rng.integers(60, size=(600, 2)), columns=["id1", "id2"]).assign(
        label=rng.integers(2, size=600)
    )
    # Each function is there twice, laid out in two ways.
    code = {key: f"int f(){' ' * (1 + key // 30)}{{ return {key % 30}; }}" for key in range(60)}
    leak_free = without_leaks(split_pairs(pair_dataset(pairs, code, "java", {}), "pair", seed=1))
    keys = leak_free.programs["id"].astype(int).to_numpy()
    train, validation, test = (
        set(keys[programs_of(leak_free.examples, split)].ravel() % 30) for split in leak_free.sizes()
    )
    assert test and validation
    assert not train & test and not train & validation and not validation & test
    assert without_leaks(leak_free) is leak_free


def test_a_comment_pair_that_training_has_leaves_the_test():
    rows = [("f() {}", "a", "train"), ("f()\n{}", "a", "test"), ("f() {}", "b", "test"), ("g() {}", "a", "test")]
    examples = pd.DataFrame(rows, columns=["code", "label", "split"]).assign(id=list("wxyz"))
    leak_free = without_leaks(Dataset.of_programs(examples, "java", {}))
    assert list(leak_free.examples["id"]) == ["w", "y", "z"]
    assert [key for key, _ in leak_free.left_out] == ["x"]


def test_comments_train_as_if_a_repeated_pair_had_never_been_there():
    splits = ["train"] * 8 + ["validation", "test"] * 2
    rows = [(f"int f() {{ return {n}{' + x' * n}; }}", f"adds {n} times", split) for n, split in enumerate(splits)]
    task = Comments(epochs=2, batch_size=4, layers=1, hidden=8)

    def outcome(rows):
        examples = pd.DataFrame(rows, columns=["code", "label", "split"])
        examples = examples.assign(id=examples["label"] + examples["split"], group=examples["label"])
        data, _ = encode(without_leaks(Dataset.of_programs(examples, "java", {})), task.encoding)
        vectors = np.random.default_rng(0).normal(size=(len(data.vocabulary), 4)).astype(np.float32)
        return task.run(Trial(data, vectors, Bleu(), seed=1))

    # Once the repeat has left, every later example is a row ahead of its program.
    with_repeat, without = outcome([(*rows[0][:2], "test"), *rows]), outcome(rows)
    assert [one["loss"] for one in with_repeat.facts["history"]] == [one["loss"] for one in without.facts["history"]]
    assert list(with_repeat.predictions["prediction"]) == list(without.predictions["prediction"])
