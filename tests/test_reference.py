"""The reference is merged from runs a unit at a time, and is never lost. The runs here are made up, under real keys."""

import shutil
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from codevecs.analysis.packed import open_pack
from codevecs.analysis.stored import metric_of
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.papers.rebuild import rebuild_report
from codevecs.planning.config import merge
from codevecs.recipes.sources import downloads_of
from codevecs.reference.__main__ import app
from codevecs.reference.merge import merge_run
from codevecs.reference.origins import stored_origins
from codevecs.reference.units import planned_studies
from codevecs.results.hashes import content_hash
from codevecs.results.manifest import read_manifest
from codevecs.results.records import read_record, write_record
from codevecs.schedule.gaps import note_missing
from studies import ANT, plan_of

GRID = {
    "embeddings": {"none": {"method": "random"}, "glove": {"method": "glove"}},
    "protocols": {"tuned": {"seeds": [1, 2, 3], "linear_tables": 3, "labels": []}},
}
STUDY = GRID | {
    "study": "whole",
    "resamples": 100,
    "sources": {"own": {"generated": 1}},
    "corpus": {"projects": ["own/corpus/alpha"]},
    "controls": {"trivial": [], "metrics": [], "empty_blocks": []},
    "datasets": {"ant": ANT, "ant2": ANT, "oj": {"reader": "class_folders", "folder": "own/programs"}},
}
NAMING = GRID | {"datasets": {"north": {"reader": "method_names", "project": "own/naming/north"}}}
DEFECTS = ["ant", "ant2"]
SIZE = 30


def predictions_of(manifest, run):
    rng = np.random.default_rng(zlib.crc32(run.key.encode()))
    metric = metric_of(manifest.rows[run.row])
    answers = [0, 1] if metric.binary else ["get name", "set name", "is the name set"]
    names = [f"Unit{place}.java" for place in range(SIZE)]
    frame = pd.DataFrame({"id": names, "group": names, "label": np.resize(answers, SIZE)})
    frame["prediction"] = rng.choice(answers, SIZE)
    return frame.assign(probability=rng.random(SIZE)) if metric.binary else frame


def store(folder, name, key, table):
    """A table, and the record that vouches for it."""
    table.to_csv(folder / f"{name}.csv", index=False)
    write_record(folder / f"{name}.json", {"key": key, "files": {"table.csv": content_hash(folder / f"{name}.csv")}})


def finish(folder, config, protocols=("original", "tuned"), machine="a"):
    """Write the folder that a run of this config leaves. Each machine has trained vectors of its own."""
    for study in planned_studies(config):
        manifest, own = study.manifest, folder / study.in_run
        write_record(own / "manifest.json", manifest.model_dump())
        for name, key in manifest.embeddings.items():
            write_record(own / f"embeddings/{name}.json", {"key": key, "vocabulary": 9, "dim": 4, "seconds": 6})
        for run in manifest.runs:
            if manifest.rows[run.row].protocol in protocols:
                finish_run(own, manifest, run, machine)
        datasets = [row.dataset for row in manifest.rows.values() if not row.variant]
        for dataset in datasets:
            write_record(own / f"datasets/{dataset}/dataset.json", {"test_without_file": ["Unit7.java"]})
            write_record(own / f"datasets/{dataset}/encoding.json", {"programs": 90, "problems": 2})
        if "leakage" in manifest.keys:
            lines = pd.DataFrame({"dataset": datasets, "n_test": SIZE, "in_training": 12.5, "in_corpus": 0.0})
            store(own, "leakage", manifest.keys["leakage"], lines)
    return folder


def finish_run(folder, manifest, run, machine):
    path = folder / f"{run.path}.parquet"
    path.parent.mkdir(parents=True, exist_ok=True)
    predictions_of(manifest, run).to_parquet(path)
    record = {"key": run.key, "files": {"predictions.parquet": content_hash(path)}, "seconds": 2, "labels": 60}
    record |= {"dim": 4, "own_dim": 4, "test_loss": 1 + run.seed / 7, "coverage": None}
    if run.embedding == "glove":
        record |= {"inputs": {"vectors": f"glove of {machine}"}, "coverage": {"types": 0.5, "occurrences": 0.75}}
    if manifest.rows[run.row].task != "defects":
        history = [{"epoch": epoch, "loss": 1 / epoch, "validation": 3 / epoch} for epoch in (1, 2)]
        record |= {"device": "cuda", "precision": "bfloat16", "history": history}
    write_record(folder / f"{run.path}.json", record)
    benchmark = folder / "benchmarks" / f"{run.path}.tsv"
    benchmark.parent.mkdir(parents=True, exist_ok=True)
    benchmark.write_text("s\tcpu_time\n2.50\t3.00\n")


def content(folder, suffixes=None):
    files = [path for path in folder.rglob("*") if path.is_file() and (suffixes is None or path.suffix in suffixes)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def studies():
    return planned_studies(STUDY)


@pytest.fixture(scope="module")
def defects(tmp_path_factory):
    """A run of one task under `original`, by another name."""
    return finish(tmp_path_factory.mktemp("defects"), STUDY | {"study": "part", "only": DEFECTS}, ["original"])


@pytest.fixture
def reference(tmp_path):
    folder = tmp_path / "results/reference"
    for name in ("README.md", "probe/scores.csv"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("kept")
    return folder


@pytest.fixture
def no_figures(monkeypatch):
    def save_figure(draw, paths):
        for path in paths.values():
            path.write_text("<svg></svg>")

    monkeypatch.setattr("codevecs.analysis.figures.save_figure", save_figure)
    monkeypatch.setattr("codevecs.analysis.figures.as_svg", lambda draw, width: None)


@pytest.fixture
def no_tables(monkeypatch):
    monkeypatch.setattr("codevecs.reference.merge.rebuild_report", lambda folder, out: None)


def test_runs_from_several_machines_give_the_tables_of_one_whole_run(tmp_path, reference, defects, no_figures):
    config = STUDY | {"naming": NAMING}
    studies = planned_studies(config)
    assert merge_run(defects, reference, studies) == ["defects@original: merged."]
    table = (reference / "tables/table3.md").read_text()
    assert "| oj | not run | not run |" in table
    assert "Not in this reference yet: classification under original, classification under tuned, defects" in table
    assert not (reference / "verdicts.csv").exists()

    rest = finish(tmp_path / "rest", config, machine="b")
    rebuild_report(rest, tmp_path / "expected")
    for dataset in DEFECTS:
        shutil.rmtree(rest / "cells" / dataset)
    assert len(merge_run(rest, reference, studies)) == 5

    expected = content(tmp_path / "expected", [".csv", ".md", ".tex", ".html"])
    del expected["naming/section.html"], expected["naming/report.html"]
    assert {"verdicts.csv", "naming/verdicts.csv", "naming/tables/gains.md", "tables/inputs.md"} < set(expected)
    found = content(reference)
    assert {name: found[name] for name in expected} == expected
    assert "naming/report.html" not in found
    assert found["README.md"] == found["probe/scores.csv"] == b"kept"
    assert not any(b"Unit7" in data for data in found.values())
    assert {state for study in studies for state in study.states(reference).values()} == {"current"}

    origins = stored_origins(reference)
    facts = ["runs", "devices", "precisions", "cpu_seconds", "embeddings"]
    assert [origins["defects@original"][fact] for fact in facts] == [6, ["cpu"], [], 18, {"glove": "glove of a"}]
    on_a_card = [3, ["cuda"], ["bfloat16"], 9, {"glove": "glove of b"}]
    assert [origins["classification@original"][fact] for fact in facts] == on_a_card


def test_merging_a_run_again_changes_nothing(reference, defects, studies, no_tables, monkeypatch):
    merge_run(defects, reference, studies)
    before = content(reference)
    monkeypatch.setattr("codevecs.reference.origins._commit", lambda: "a later commit")
    merge_run(defects, reference, studies)
    assert content(reference) == before


def edit(path, **facts):
    write_record(path, read_record(path) | facts)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda run: (run / "cells/ant2/glove/seed1.json").unlink(), "1 of its 6 runs are unfinished or damaged"),
        (lambda run: (run / "cells/ant2/glove/seed1.parquet").write_text("x"), "damaged, such as cells/ant2/glove"),
        (lambda run: edit(run / "cells/ant/glove/seed1.json", inputs={"vectors": "x"}), "2 different trainings of"),
        (
            lambda run: finish(run, merge(STUDY, {"only": DEFECTS, "embeddings": {"glove": {"dim": 7}}}), ["original"]),
            "2 of its 6 runs were made from other settings, data or code than today's, such as cells/ant/glove/seed1",
        ),
    ],
)
def test_a_unit_that_is_not_whole_or_not_current_is_refused(tmp_path, reference, defects, studies, spoil, cause):
    run = shutil.copytree(defects, tmp_path / "run")
    spoil(run)
    before = content(tmp_path)
    with pytest.raises(InputError, match=f"Nothing was changed.\ndefects@original: refused, because .*{cause}"):
        merge_run(run, reference, studies)
    assert content(tmp_path) == before


def test_a_stale_unit_stays_and_is_named_until_it_is_replaced(tmp_path, reference, defects, studies, no_tables):
    merge_run(defects, reference, studies)
    scores = open_pack(reference).records[["dataset", "embedding", "score"]]
    changed = merge(STUDY, {"tasks": {"defects": {"composition": "sum"}}})
    changed["datasets"] = {name: STUDY["datasets"][name] for name in ("ant", "oj")}
    (today,) = planned_studies(changed)
    assert today.states(reference) == dict.fromkeys(today.units, "missing") | {"defects@original": "stale"}

    merge_run(finish(tmp_path / "oj", changed | {"only": ["oj"]}, ["original"]), reference, [today])
    merged = open_pack(reference)
    kept = merged.records[merged.records["task"] == "defects"].reset_index()
    pd.testing.assert_frame_equal(kept[scores.columns], scores)
    assert merged.manifest.rows["ant"].settings["composition"] == "mean"
    assert "earlier code or settings than the rest: defects under original." in merged.manifest.notes["reference"]
    assert pd.read_csv(reference / "leakage.csv")["dataset"].tolist() == ["oj", "ant", "ant2"]

    merge_run(finish(tmp_path / "ant", changed | {"only": ["ant"]}, ["original"]), reference, [today])
    assert today.states(reference)["defects@original"] == "current"
    assert set(open_pack(reference).records["dataset"]) == {"oj", "ant"}
    assert not any("ant2" in name or b"ant2" in data for name, data in content(reference).items())


def test_a_failure_or_a_kill_loses_nothing(reference, defects, studies, monkeypatch):
    def fail(folder, out):
        raise OSError("No space left on device")

    monkeypatch.setattr("codevecs.reference.merge.rebuild_report", fail)
    before = content(reference)
    # This is what a kill between the two renames leaves.
    shutil.copytree(reference, reference.with_name("_reference.new"))
    reference.rename(reference.with_name("_reference.old"))
    with pytest.raises(OSError, match="No space"):
        merge_run(defects, reference, studies)
    assert content(reference) == before
    assert [path for path in reference.parent.iterdir() if path.is_dir()] == [reference]


def test_the_study_probe_goes_to_its_own_folder(tmp_path, reference, no_tables):
    config = STUDY | {"study": "probe", "only": ["ant"], "protocols": {"frozen": {}}}
    run = finish(tmp_path / "run", config, ["frozen"])
    assert merge_run(run, reference, planned_studies(config)) == ["defects@frozen: merged."]
    assert sorted(path.name for path in reference.iterdir()) == ["README.md", "probe"]
    assert {"glove", "glove@none"} < set(open_pack(reference / "probe").records_of_all_protocols["embedding"])
    assert stored_origins(reference / "probe")["defects@frozen"]["embeddings"] == {"glove": "glove of a"}


def test_cpu_time_is_unknown_if_another_study_made_a_run(tmp_path, reference, defects, studies, no_tables):
    run = shutil.copytree(defects, tmp_path / "run")
    (run / "benchmarks/cells/ant/none/seed1.tsv").write_text("s\tcpu_time\n0.10\t0.10\n")
    merge_run(run, reference, studies)
    assert stored_origins(reference)["defects@original"]["cpu_seconds"] is None


def test_the_commands_merge_into_quicks_reference_and_check_it(tmp_path, monkeypatch, no_tables):
    monkeypatch.chdir(tmp_path)
    assert "results/quick holds no finished run" in str(CliRunner().invoke(app, ["merge", "results/quick"]).exception)
    assert not Path("results").exists()

    # This run could not download CodeBERT.
    part = {"extends": "quick", "study": "part", "only": ["gcj"], "naming": None, "skip": ["codebert"]}
    finish(Path("results/part"), part, ["original"])
    (codebert,) = downloads_of(plan_of({"extends": "quick"}).embedding("codebert"))
    assert "unfinished" in str(CliRunner().invoke(app, ["merge", "results/part"]).exception)
    note_missing(Path("results/part"), [codebert.name])
    assert CliRunner().invoke(app, ["merge", "results/part"]).output.startswith("authorship@original: merged.")
    assert read_manifest(Path("results/reference")).notes["codebert"].startswith("CodeBERT was not run")
    checked = CliRunner().invoke(app, ["check"])
    states = dict(line.split()[:2] for line in checked.output.splitlines() if "@" in line)
    assert checked.exit_code == 1
    assert states.pop("authorship@original") == "current"
    assert set(states.values()) == {"missing"}
    assert {"defects@tuned", "naming@original", "search@frozen"} < set(states)


def test_the_reference_is_under_20_megabytes():
    assert sum(path.stat().st_size for path in (HOME / "results/reference").rglob("*")) < 20e6
