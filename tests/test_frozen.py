"""The protocol `frozen`, through the Python API."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity

from benchmarks import calibration
from codevecs import api
from codevecs.analysis.uncertainty import Scores, gain_of
from codevecs.analysis.verdicts import VerdictLine
from codevecs.planning.loading import load_study
from codevecs.protocols.freezing.ridge import ridge
from codevecs.protocols.tuning.whitening import whitened
from codevecs.results.workspace import Workspace
from codevecs.vectors.store import write_vectors

TOPICS = 60
LETTERS = str.maketrans("0123456789", "abcdefghij")
FEW_RUNS = {"tables": 3, "seeds": [1, 2, 3], "labels": [20]}


def word(kind, topic):
    """A word without digits, so that it is one subtoken."""
    return f"{kind}{topic}".translate(LETTERS)


def synonyms(width=16, seed=0):
    """A table in which the three words of a topic lie close together. Nothing else says that they belong together."""
    rng = np.random.default_rng(seed)
    centres = rng.standard_normal((TOPICS, width))
    centres[:, 0] = np.where(np.arange(TOPICS) % 2, 3, -3)
    return {word(kind, n): centres[n] + 0.1 * rng.standard_normal(width) for n in range(TOPICS) for kind in "xyz"}


def method(name):
    return f"int run() {{ return {name}Value; }}"


def dataset_for(task):
    topics = range(TOPICS)
    if task == "similarity":
        pairs = [(word("x", n), word("y", n - apart), 1 - apart) for n in topics[1:] for apart in (0, 1)]
        table = pd.DataFrame(pairs, columns=["code", "other_code", "label"])
    elif task in ("search", "name_search"):
        table = pd.DataFrame([(method(word("x", n)), word("y", n)) for n in topics], columns=["code", "label"])
    elif task == "clones":
        pairs = [(method(word("x", n)), method(word("y", n ^ apart)), 1 - apart) for n in topics for apart in (0, 1)]
        table = pd.DataFrame(pairs, columns=["code", "other_code", "label"])
        table["split"] = np.repeat(["train", "validation", "test", "test", "test"], 24)
    else:
        rows = [(method(word(kind, n)), n if task == "retrieval" else n % 2) for n in topics for kind in "xyz"]
        table = pd.DataFrame(rows, columns=["code", "label"])
    return {"reader": "examples", "task": task, "path": table}


@pytest.mark.parametrize("task", ["similarity", "search", "name_search", "retrieval", "clones", "defects"])
def test_meaning_that_only_the_vectors_have_helps(task):
    lines = api.compare(dataset_for(task), synonyms(), tuning=FEW_RUNS)
    assert list(lines.columns) == list(VerdictLine._fields)
    assert set(lines["protocol"]) == {"frozen"}
    assert set(lines["baseline"]) == {"none", "control_tfidf"}
    assert set(lines["verdict"]) == {"helps"}
    assert sorted(set(lines["labels"])) == ([20, 144] if task == "defects" else [0])


@pytest.mark.parametrize("task", ["search", "classification"])
def test_the_scale_of_a_file_changes_nothing(task):
    cells = [
        api.compare(dataset_for(task), {key: factor * row for key, row in synonyms(2).items()}, tuning=FEW_RUNS)
        for factor in (16, 1 / 16)
    ]
    pd.testing.assert_frame_equal(*cells)


def test_a_texts_vector_is_the_weighted_mean_of_its_centred_rows():
    """The oracle is scikit-learn's TF-IDF, fitted on the documents alone."""
    rng = np.random.default_rng(1)
    table = {name: rng.standard_normal(5) for name in ("get", "name", "size", "list", "getsize", "only")}
    documents = [", ".join(rng.choice(["getName", "getSize", "list", "size", "unknown"], 6)) for _ in range(30)]
    queries = [f"{' '.join(rng.choice(['name', 'list', 'only', 'getName'], 3))} {n}" for n in range(30)]
    rows = pd.DataFrame(
        {"code": [f"int f() {{ g({text}); }}" for text in documents], "label": queries, "split": "test"}
    )
    rows = rows.drop_duplicates("code")
    cell = api.score_cell({"reader": "examples", "task": "search", "path": rows}, table)

    # The table has `getSize` whole, and lacks `getName`.
    known = ["get", "getsize", "list", "size", "name", "only"]
    centred = np.array([table[name] for name in known])
    centred -= centred.mean(axis=0)
    texts = rows[["code", "label"]].replace("getName", "get name", regex=True)
    weighting = TfidfVectorizer(vocabulary=known, sublinear_tf=True).fit(texts["code"])
    searched, asked = (weighting.transform(texts[column]) @ centred for column in ("code", "label"))
    cosines = asked @ (searched / np.linalg.norm(searched, axis=1, keepdims=True)).T
    own = cosines.diagonal()[:, None]
    assert (1 + (cosines > own + 1e-5).sum(axis=1) <= cell.predictions["prediction"]).all()
    assert (cell.predictions["prediction"] <= (cosines > own - 1e-5).sum(axis=1)).all()
    assert cell.record["features"] == "plain"


def test_whitening_is_chosen_where_one_direction_drowns_the_others():
    rng = np.random.default_rng(0)
    table = {key: np.append(row, 100 * rng.standard_normal()) for key, row in synonyms().items()}
    cell = api.score_cell(dataset_for("search"), table)
    assert cell.record["features"] == "whitened"
    assert cell.score > 80


@pytest.mark.parametrize("shape", [(30, 5), (8, 20)])
def test_the_linear_model_is_scikit_learns_ridge(shape):
    rng = np.random.default_rng(0)
    features, others = rng.standard_normal((2, *shape))
    labels = np.array(["a", "b", "c"], object)[np.arange(shape[0]) % 3]
    indicators = pd.get_dummies(labels).astype(float)
    expected = Ridge(alpha=10, fit_intercept=False).fit(features, indicators - indicators.mean()).predict(others)
    assert list(ridge(features, labels, 0.1, others)["prediction"]) == list(indicators.columns[expected.argmax(axis=1)])


class Lookup:
    """An encoder that knows the synonyms, and counts the texts that it is given."""

    def __init__(self):
        self.texts = []

    def encode(self, texts):
        self.texts += texts
        table = synonyms()
        return [table[text.removesuffix("Value; }").split()[-1]] for text in texts]


def test_any_object_with_encode_is_an_encoder_and_reads_each_text_once():
    encoder = Lookup()
    lines = api.compare(dataset_for("defects"), encoder, tuning=FEW_RUNS)
    assert set(lines["verdict"]) == {"helps"}
    assert len(encoder.texts) == len(set(encoder.texts)) == 3 * TOPICS
    cell = api.score_cell(dataset_for("search"), Lookup())
    assert (cell.metric, cell.score, cell.record["dim"]) == ("mrr", 100, 16)


@pytest.mark.parametrize(
    ("encode", "message"),
    [
        (lambda texts: np.ones(len(texts)), "It must give a row each"),
        (lambda texts: np.ones((1, 4)), "It must give a row each"),
        (lambda texts: np.full((len(texts), 4), np.nan), "not finite"),
        (lambda texts: texts, "must return numbers"),
        (lambda texts: np.ones((len(texts), len(texts[0]))), "several widths"),
    ],
)
def test_an_encoder_that_misbehaves_is_named(encode, message):
    with pytest.raises(api.InputError, match=message):
        api.score_cell(dataset_for("search"), SimpleNamespace(encode=encode))


def test_an_encoder_that_says_the_same_of_everything_does_not_help():
    constant = SimpleNamespace(encode=lambda texts: np.ones((len(texts), 4)))
    for task in ("search", "similarity", "defects"):
        assert "helps" not in set(api.compare(dataset_for(task), constant, tuning=FEW_RUNS | {"labels": []})["verdict"])


def test_tuned_refuses_what_it_cannot_train():
    for task, vectors in (("search", synonyms()), ("defects", Lookup())):
        with pytest.raises(api.InputError, match="Use 'frozen'"):
            api.compare(dataset_for(task), vectors, "tuned")


def test_a_study_needs_a_corpus_only_if_a_column_trains_on_one(tmp_path):
    dataset = {"reader": "cosqa", "folder": str(tmp_path)}
    config = {"study": "own", "datasets": {"mine": dataset}, "embeddings": {"none": {"method": "random"}}}
    assert list(load_study(config).rows) == ["mine@frozen"]
    with pytest.raises(api.InputError, match=r"word2vec trains on a corpus. List its projects"):
        load_study(config | {"embeddings": {"trained": {"method": "word2vec"}}})


def test_intervals_without_seeds_cover_the_luck_of_a_table():
    """Each table has an effect of its own on all examples, and another on each one."""
    rng = np.random.default_rng(0)
    weights = np.vstack([np.ones(200), rng.multinomial(200, np.full(200, 1 / 200), 200)]) / 200
    excluding_zero = 0
    for _ in range(1000):
        by_example = rng.standard_normal((6, 1)) + 14 * rng.standard_normal((6, 200))
        own, *random = (by_example @ weights.T)[:, None, None, :]
        low, high = gain_of(Scores(own, np.mean(random, axis=0), np.array(random)), 1.2, True).interval()
        excluding_zero += low > 0 or high < 0
    assert 20 <= excluding_zero <= 70


def test_noise_seldom_wins_a_verdict(tmp_path):
    """The small form of `python -m benchmarks.calibration probe`."""
    table = synonyms()
    write_vectors(tmp_path / "keys.bin", list(table), np.array(list(table.values())))
    datasets = {}
    for task in ("similarity", "search", "retrieval"):
        dataset_for(task)["path"].to_csv(tmp_path / f"{task}.csv", index=False)
        datasets[task] = dataset_for(task) | {"path": str(tmp_path / f"{task}.csv")}
    noise = {f"noise{n}": {"method": "noise", "like": "keys", "seed": n, "scale": 10.0 ** (n % 3)} for n in range(10)}
    embeddings = {"keys": {"method": "file", "path": str(tmp_path / "keys.bin")}, **noise}
    config = {"study": "noise", "datasets": datasets, "embeddings": embeddings}
    counts = calibration.summary(calibration.under_frozen(config, list(noise), Workspace(tmp_path), cores=1))
    assert counts.loc["one dataset", "intervals"] == 30
    assert counts.loc["one dataset", "excluding_zero"] <= 4


def test_whitening_gives_the_angles_of_pca_and_leaves_out_the_other_rows():
    rng = np.random.default_rng(0)
    features = rng.standard_normal((50, 4)) @ rng.standard_normal((4, 4)) + 3
    (ours,) = whitened(features, np.arange(40), [1e-12])
    expected = PCA(whiten=True).fit(features[:40]).transform(features)
    np.testing.assert_allclose(cosine_similarity(ours), cosine_similarity(expected), atol=1e-6)
