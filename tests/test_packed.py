"""A packed study gives the scores of its full folder, and holds none of its text."""

from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from codevecs.analysis.bootstrap import Bootstrap
from codevecs.analysis.numbered import numbered
from codevecs.analysis.packed import open_pack, pack_study
from codevecs.analysis.results import Results
from codevecs.analysis.stored import ScoredRun, metric_of
from codevecs.errors import InputError
from codevecs.metrics.metric import METRICS, Metric
from made_up import column, manifest_of, row, run_entry

SIZE = 140
WORDS = ["secret", "sets", "the", "name", "of", "<unk>", "größe"]
RECORD = {"code": "abc", "labels": 7, "coverage": {"types": 1 / 3}, "flags": ["diverged"], "seconds": 0.1}


def predictions_for(metric, seed):
    """Every seed has the same examples. Probabilities have ties, and some classes are only ever predicted."""
    examples, run = np.random.default_rng(0), np.random.default_rng(seed)

    def texts(rng, kinds):
        return [f"secret {number}" for number in rng.integers(kinds, size=SIZE)]

    def sentences(rng, shortest):
        return [" ".join(rng.choice(WORDS, rng.integers(shortest, 9))) for _ in range(SIZE)]

    frame = pd.DataFrame({"id": [f"secret/{place}.java" for place in range(SIZE)], "group": texts(examples, 40)})
    if metric.generative:
        return frame.assign(label=sentences(examples, 1), prediction=sentences(run, 0))
    if not metric.binary:
        return frame.assign(label=texts(examples, 5), prediction=texts(run, 7))
    types = examples.integers(2, size=SIZE) * examples.integers(1, 6, size=SIZE)
    probability = run.random(SIZE).round(3)
    pairs = {"other_group": texts(examples, 60), "clone_type": types, "label": (types > 0).astype(int)}
    return frame.assign(**pairs, prediction=(probability > 0.5).astype(int), probability=probability)


def results_on(metrics, edit=lambda predictions: predictions):
    """A dataset and a task for each metric, with two columns and two seeds."""
    columns = {"none": column("None", "random"), "glove": column("GloVe")}
    rows = [row(f"data{place}", f"task{place}", metric=metric) for place, metric in enumerate(metrics)]
    runs = [run_entry(one.name, name, seed) for one in rows for name in columns for seed in (1, 2)]
    manifest = manifest_of("ding2022", columns, rows, runs)
    scored = {}
    for place, run in enumerate(runs):
        metric = metric_of(manifest.rows[run.row])
        predictions = edit(predictions_for(metric, seed=place + 1))
        scored[run.path] = ScoredRun(RECORD | {"key": run.key}, predictions, metric.score(predictions))
    return Results(Path("nowhere"), manifest, runs, scored=scored)


def content(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name", ["accuracy", "macro_f1", "f1", "type_weighted_f1", "auc", "average_precision", "bleu", "name_f1"]
)
def test_every_resample_scores_the_same_and_no_text_is_kept(name, tmp_path):
    full = results_on([name])
    pack_study(full, tmp_path)
    packed = open_pack(tmp_path)
    metric = METRICS.create(name)
    for run in full.runs:
        before, after = full.scored[run.path], packed.scored[run.path]
        assert (after.record, after.score) == (before.record, before.score)
        resampled = [Bootstrap(one.predictions, metric, 20).scores([one.predictions]) for one in (before, after)]
        np.testing.assert_array_equal(*resampled)
    with ZipFile(tmp_path / "packed/task0@original.zip") as archive:
        assert not any(b"secret" in archive.read(member) for member in archive.namelist())


def test_the_words_of_each_example_are_numbered_on_their_own():
    predictions = pd.DataFrame({"label": ["get the name", "name"], "prediction": ["get name of", ""]})
    found = numbered(predictions, METRICS.create("bleu"))
    assert found.to_dict("list") == {"label": ["0 1 2", "0"], "prediction": ["0 2 3", ""]}


def test_numbers_and_lists_of_them_come_back_as_they_were(tmp_path):
    more = {
        "ranks": [np.arange(place % 4) * 40_000 for place in range(SIZE)],
        "similarity": np.random.default_rng(1).normal(size=SIZE),
        "change": np.arange(SIZE) - 200,
    }
    pack_study(results_on(["accuracy"], lambda predictions: predictions.assign(**more)), tmp_path)
    for scored in open_pack(tmp_path).scored.values():
        pd.testing.assert_frame_equal(scored.predictions[list(more)], pd.DataFrame(more), check_exact=True)


def test_the_same_results_give_the_same_bytes_and_so_does_a_pack_of_a_pack(tmp_path, monkeypatch):
    pack_study(results_on(["auc", "name_f1", "accuracy"]), tmp_path / "first")
    monkeypatch.setattr("time.time", lambda: 2e9)
    pack_study(results_on(["auc", "name_f1", "accuracy"]), tmp_path / "second")
    pack_study(open_pack(tmp_path / "first"), tmp_path / "third")
    assert content(tmp_path / "first") == content(tmp_path / "second") == content(tmp_path / "third")


def test_a_selection_reads_only_its_own_archives_and_damage_is_named(tmp_path):
    pack_study(results_on(["accuracy", "f1"]), tmp_path)
    damaged = tmp_path / "packed/task1@original.zip"
    whole = damaged.read_bytes()
    for broken in (whole[:-100], whole[:700] + bytes(20) + whole[720:], b""):
        damaged.write_bytes(broken)
        with pytest.raises(InputError, match=r"task1@original\.zip is missing or damaged"):
            open_pack(tmp_path)
    records = open_pack(tmp_path, rows=["data0"], columns=["glove"]).records
    assert records[["dataset", "embedding", "seed"]].to_numpy().tolist() == [
        ["data0", "glove", 1],
        ["data0", "glove", 2],
    ]


def test_a_cell_that_lacks_a_run_is_a_gap(tmp_path):
    full = results_on(["accuracy"])
    pack_study(replace(full, runs=full.runs[:-1]), tmp_path)
    packed = open_pack(tmp_path)
    assert packed.manifest.gaps == ["data0/glove"]
    assert set(packed.records["embedding"]) == {"none"}


class MeanProbability(Metric):
    title = "Confidence"
    binary = True

    def counts(self, predictions):
        return np.column_stack([predictions["probability"], np.ones(len(predictions))])

    def from_sums(self, sums):
        return 100 * sums[0] / sums[1]


def test_a_metric_that_would_change_is_refused(tmp_path):
    with pytest.raises(InputError, match="its metric test_packed:MeanProbability reads more than"):
        pack_study(results_on(["test_packed:MeanProbability"]), tmp_path)
