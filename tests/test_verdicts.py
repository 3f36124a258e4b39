"""Verdicts from end to end: a planted signal, noise, every task, and the workflow's target."""

import json

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from scipy.stats import false_discovery_control
from sklearn.metrics import roc_auc_score

from benchmarks.calibration import summary
from codevecs import api
from codevecs.analysis.results import Results, read_csv
from codevecs.analysis.verdict_tables import scores as scores_table
from codevecs.analysis.verdicts import verdicts
from codevecs.papers.ding2022.findings import table5
from codevecs.planning.describe import describe
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.recipes.making import make_with_inputs
from codevecs.results.records import write_record
from codevecs.results.workspace import Workspace
from codevecs.runtime.machine import Machine
from codevecs.vectors.store import write_vectors
from studies import ANT, planned, write_config

HEADER = "protocol,dataset,labels,embedding,baseline,metric,score,baseline_score,gain,low,high,p,q,runs,verdict,flags"
NAMES = np.array([f"v{number}" for number in range(400)])
FEW_RUNS = {"linear_tables": 6, "seeds": [1, 2, 3]}


def classes_of(rows):
    """Each row has the names that a class declares, its label and its split."""
    table = pd.DataFrame(rows, columns=["code", "label", "split"])
    return table.assign(code=[f"class C {{ int {', '.join(names)}; }}" for names in table["code"]])


def hidden_groups():
    """Even names mark a defect, and odd ones a clean file. Only the vectors can say so of the test files' names.

    Training has those names too, but all in the same two files, of which one is buggy and one is not.
    """
    rng = np.random.default_rng(0)
    rows = [(NAMES[200:], label, "train") for label in (0, 1)]
    for number in range(200):
        label, is_test = number % 2, number >= 100
        names = NAMES[200:] if is_test else NAMES[:200]
        rows.append((rng.choice(names[1 - label :: 2], 4), label, "test" if is_test else "train"))
    return {"reader": "examples", "task": "defects", "path": classes_of(rows)}


def test_a_signal_that_only_the_vectors_carry_helps_and_noise_does_not():
    noise = np.random.default_rng(1).normal(size=(400, 8))
    planted = noise.copy()
    planted[::2, 0] += 3
    lines = api.compare(hidden_groups(), dict(zip(NAMES, planted, strict=True)), "tuned", tuning=FEW_RUNS)
    assert ",".join(lines.columns) == HEADER
    assert list(lines["baseline"]) == ["none", "control_tfidf"]
    assert list(lines["verdict"]) == ["helps", "helps"]
    assert (lines[["labels", "runs", "metric"]] == [102, 3, "auc"]).all(axis=None)
    assert (lines["score"] > 90).all()
    assert lines["baseline_score"].between(35, 65).all()
    assert lines["gain"].to_numpy() == pytest.approx(lines["score"] - lines["baseline_score"], abs=1e-3)

    keyed = KeyedVectors(8)
    keyed.add_vectors(list(NAMES), noise)
    assert set(api.compare(hidden_groups(), keyed, "tuned", tuning=FEW_RUNS)["verdict"]) == {"undecided"}


@pytest.mark.parametrize(
    ("vectors", "protocol", "message"),
    [
        ({"a": [1, 2], "b": [1]}, "tuned", "of one width"),
        ({"a": [np.nan]}, "tuned", "finite"),
        ({}, "tuned", "at least one"),
        ([1, 2], "tuned", "a list is no embedding"),
        ({"a": [1]}, "original", "only 'frozen' and 'tuned' give verdicts"),
    ],
)
def test_what_compare_refuses(vectors, protocol, message):
    with pytest.raises(api.InputError, match=message):
        api.compare(hidden_groups(), vectors, protocol)


def run_verdicts(folder, config):
    """Make the runs of `tuned` in this process."""
    plan = Plan(load_study(config), Workspace(folder))
    manifest = describe(plan)
    runs = [run for run in manifest.runs if manifest.rows[run.row].protocol == "tuned"]
    for run in runs:
        make_with_inputs(plan.results[run.path], Machine("cpu"))
        plan.results[run.path].show()
    return plan, Results(plan.workspace.study(manifest.name), manifest, runs)


def planted_study(folder, signals):
    """`hidden_groups`, with a column for each of `signals`, whose vectors tell the groups apart by that much."""
    dataset = hidden_groups()
    dataset["path"].to_csv(folder / "examples.csv", index=False)
    rng = np.random.default_rng(1)
    embeddings = {}
    for name, signal in signals.items():
        rows = rng.normal(size=(400, 8))
        rows[::2, 0] += signal
        write_vectors(folder / f"{name}.bin", list(NAMES), rows)
        embeddings[name] = {"method": "file", "path": str(folder / f"{name}.bin"), "tables": [3] if signal else [4]}
    return {
        "study": "planted",
        "sources": {"unused": {"generated": 0}},
        "corpus": {"projects": ["unused"]},
        "embeddings": embeddings,
        "datasets": {"own": dataset | {"path": str(folder / "examples.csv")}},
        "protocols": {"tuned": FEW_RUNS | {"width": 8}},
    }


def test_table_5_has_each_findings_verdict_under_tuned(tmp_path):
    config = planted_study(tmp_path, {"structexvec": 3, "structexvec_notext": 0, "structexvec_nostruct": 0})
    table = table5(run_verdicts(tmp_path, config)[1])
    assert table.header[-1] == "Verdict under tuned"
    assert "the tasks that have run (defects)" in table.notes[-1]
    assert [row[-1] for row in table.rows] == [
        "holds",
        "holds",
        "not run",
        "not run",
        "holds",
        "holds",
        "inconclusive",
    ]


@pytest.mark.parametrize(
    ("training_names", "test_names", "verdict"),
    [
        # Only the embedding knows which of the test files' names are even.
        (NAMES[:200], NAMES[200:], "holds"),
        # Training has met the names, so random vectors gain as much from the mean.
        (NAMES[:20], NAMES[:20], "inconclusive"),
    ],
)
def test_the_mean_is_best_under_tuned_only_if_the_embedding_is_why(tmp_path, training_names, test_names, verdict):
    """The share of even names marks a defect. The files' lengths vary, which hides that share from a sum."""
    rng = np.random.default_rng(0)
    rows = [(test_names, label, "train") for label in (0, 1)]
    for number in range(300):
        label, split = number % 2, "test" if number >= 150 else "train"
        names = test_names if split == "test" else training_names
        length = int(np.exp(rng.uniform(4, 6.5)))
        evens = int(length * (0.7 + 0.2 * label))
        rows.append(([*rng.choice(names[::2], evens), *rng.choice(names[1::2], length - evens)], label, split))
    config = planted_study(tmp_path, {"planted": 6})
    classes_of(rows).to_csv(tmp_path / "examples.csv", index=False)
    config["variants"] = {"sum": {"task": "defects", "settings": {"composition": "sum"}, "tuned": True}}
    config["controls"] = {"tfidf": []}
    config["protocols"]["tuned"]["linear_tables"] = 4

    _, results = run_verdicts(tmp_path, config)
    *_, evidence, found = table5(results).rows[3]
    assert found == verdict, evidence
    scores = results.records_of_all_protocols.query("embedding == 'planted'").groupby("variant")["score"].mean()
    assert f"Mean against sum: {scores['tuned'] - scores['tuned-sum']:+.1f} (" in evidence.replace("\u2212", "-")
    # A variant has no lines of its own, and changes none.
    assert verdicts(results).query("dataset == 'own'")["score"].tolist() == pytest.approx([scores["tuned"]])


@pytest.mark.parametrize(
    ("metric", "negatives", "is_flagged"),
    [("average_precision", 5, True), ("average_precision", 50, False), ("auc", 5, False)],
)
def test_a_metric_near_its_ceiling_is_flagged_with_the_gain_in_auc(tmp_path, metric, negatives, is_flagged):
    """The test set has 50 positive examples."""
    config = planted_study(tmp_path, {"planted": 3})
    config["datasets"]["own"]["metric"] = metric
    examples = pd.read_csv(tmp_path / "examples.csv")
    surplus = examples.query("split == 'test' and label == 0").index[negatives:]
    examples.drop(surplus).to_csv(tmp_path / "examples.csv", index=False)

    _, results = run_verdicts(tmp_path, config)
    lines = verdicts(results)
    assert set(lines["metric"]) == {metric}
    assert set(lines["flags"].str.contains("near its ceiling on own")) == {is_flagged}
    shown = [row[1] for row in scores_table(results).rows]
    assert shown == (["Average precision", "AUC"] if is_flagged else [results.manifest.rows["own@tuned"].metric_title])
    if is_flagged:
        runs = results.records_of_all_protocols
        of_runs = runs["predictions"].map(lambda one: 100 * roc_auc_score(one["label"], one["probability"]))
        auc = of_runs.groupby(runs["embedding"]).mean()
        for line in lines.itertuples():
            assert f"with AUC there the gain is {auc['planted'] - auc[line.baseline]:+.1f} (" in line.flags


def test_noise_seldom_wins_a_verdict(tmp_path, sources):
    """The small form of `benchmarks/calibration.py`. The files differ in scale, width and coverage."""
    dataset = {key: value.replace("own/", f"{sources}/") for key, value in ANT.items()}
    config = {"study": "noise", "sources": {}, "corpus": {"projects": [f"{sources}/corpus/alpha"]}}
    embeddings = {"word2vec": {"method": "word2vec", "dim": 8, "epochs": 1, "protocols": []}}
    for seed in range(30):
        settings = {"dim": [4, 8, 24][seed % 3], "scale": [0.02, 10][seed % 2], "seed": seed}
        embeddings[f"noise{seed}"] = {"method": "noise", "like": "word2vec", **settings}
    config |= {"embeddings": embeddings, "datasets": {"ant": dataset}, "controls": {"tfidf": []}}
    _, results = run_verdicts(
        tmp_path, config | {"protocols": {"tuned": {"width": 8, "linear_tables": 12, "seeds": [1, 2, 3]}}}
    )
    lines = verdicts(results)
    counts = summary(lines).loc["one dataset"]
    assert counts["intervals"] == 30
    # With a true rate of 5%, more than 4 of 30 have a chance of under 2%.
    assert counts["excluding_zero"] <= 4
    assert lines["gain"].std() > 1


@pytest.mark.parametrize("dataset", ["github", "gcj", "ojclone"])
def test_a_network_takes_the_rate_that_is_best_on_validation_data(tmp_path, sources, dataset):
    vectors = tmp_path / "vectors.bin"
    write_vectors(vectors, ["int", "return", "the", "for"], np.random.default_rng(0).normal(size=(4, 8)))
    tasks = {task: {"epochs": 1} for task in ("comments", "authorship", "clones")}
    config = {
        "sources": {"sample": {"path": str(sources)}},
        "embeddings": {"own": {"method": "file", "path": str(vectors)}},
        "only": [dataset],
    }
    skip = [name for name in load_study(config).columns if name != "own"]
    tuned = {"skip": skip, "seeds": [1, 2], "rates": 2, "tables": 1, "width": 8, "epoch_factor": 1}
    plan, results = run_verdicts(tmp_path, config | {"protocols": {"tuned": tuned | {"task_settings": tasks}}})

    cell = f"cells/{dataset}@tuned/own"
    tried = [plan.results[f"{cell}/seed1-rate{number}"].record() for number in (1, 2)]
    assert tried[1]["learning_rate"] == pytest.approx(3 * tried[0]["learning_rate"], rel=0.01)
    best = max(tried, key=lambda record: record["validation"])
    first, second = (plan.results[f"{cell}/seed{seed}"].record() for seed in (1, 2))
    assert first["learning_rate"] == second["learning_rate"] == best["learning_rate"]
    assert first["history"] == best["history"] != second["history"]
    assert first["settings"]["epochs"] == 1
    lines = verdicts(results)
    # Two seeds and one table give no interval.
    assert set(lines["verdict"]) == {"undecided"}
    assert lines["low"].isna().all()


def test_a_clear_gain_is_undecided_if_both_sides_failed_to_learn(tmp_path):
    plan, results = run_verdicts(tmp_path, planted_study(tmp_path, {"own": 3}))
    assert set(verdicts(results)["verdict"]) == {"helps"}

    def flagged(columns):
        for run in results.runs:
            if run.embedding in columns:
                result = plan.results[run.path]
                write_record(result.shown_record, result.record() | {"flags": ["still improving"]})
        return verdicts(Results(results.folder, results.manifest, results.runs)).set_index(["dataset", "baseline"])

    assert flagged(["none"]).loc[("own", "none"), "verdict"] == "helps"
    line = flagged(["none", "own"]).loc[("own", "none")]
    assert line["low"] > 0
    assert line["verdict"] == "undecided"
    assert line["flags"].startswith("both sides failed to learn; own still improving in 3 of 3 runs; none still")


def test_only_the_target_runs_the_verdicts(tmp_path, sources):
    config = {
        "study": "own",
        "sources": {"own": {"path": str(sources)}},
        "corpus": {"projects": ["own/corpus/alpha"]},
        "embeddings": {"word2vec": {"method": "word2vec"}},
        "datasets": {"ant": ANT},
    }
    arguments = write_config(tmp_path, config)
    _, by_default = planned(tmp_path, *arguments)
    assert "ant/word2vec" in by_default
    assert not any("@tuned" in cell for cell in by_default)
    jobs, cells = planned(tmp_path, "verdicts", *arguments)
    assert cells == {"ant@tuned/none", "ant@tuned/word2vec", "ant@tuned/control_tfidf"}
    assert jobs["score_cell"] == 3


def test_the_papers_tables_need_no_tuned_run(tmp_path):
    _, cells = planned(tmp_path, *(f"results/sample/tables/table{number}.md" for number in (3, 4, 5)))
    assert cells
    assert not any("@tuned" in cell for cell in cells)


def test_the_samples_verdicts(sample):
    folder = sample / "results" / "sample"
    assert (folder / "verdicts.csv").read_text().startswith(HEADER + "\n")
    lines = read_csv(folder / "verdicts.csv")
    own = lines[(lines["embedding"] == "word2vec") & (lines["baseline"] == "none")]
    assert sorted(own[own["dataset"] == "oj"]["labels"])[0] == 40
    own = own.drop_duplicates("dataset").set_index("dataset")
    datasets = own.loc[["oj", "ant-1.5-1.6", "ant-1.6-1.7"]]
    assert datasets["q"].to_numpy() == pytest.approx(false_discovery_control(datasets["p"]), abs=1e-4)
    assert own.at["(defects)", "gain"] == pytest.approx(datasets["gain"].iloc[1:].mean(), abs=1e-3)
    assert own.at["(all)", "gain"] == pytest.approx(own.loc[["(defects)", "(classification)"], "gain"].mean(), abs=1e-3)
    assert own.at["(all)", "metric"] == "mixed"

    scores = read_csv(folder / "scores.csv")
    of_none = scores[(scores["dataset"] == "oj") & (scores["variant"] == "tuned") & (scores["embedding"] == "none")]
    assert len(of_none.drop_duplicates(["table", "seed"])) == len(of_none) == 9
    assert own.at["oj", "baseline_score"] == pytest.approx(of_none["score"].mean(), abs=1e-3)
    for study in (folder, folder / "naming"):
        assert "beat random vectors" in (study / "report.html").read_text().replace("beats", "beat")
    assert json.loads((folder / "naming/cells/north@tuned/java/seed1.json").read_text())["dim"] == 32
