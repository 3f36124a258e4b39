"""Outputs from a stored study: which results they use, and `codevecs report`."""

import hashlib
import html
import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from codevecs.analysis.results import Results
from codevecs.analysis.timing import minutes_per_stage
from codevecs.errors import InputError
from codevecs.io.spreadsheet import as_text
from codevecs.papers.outputs import outputs_of
from codevecs.papers.rebuild import rebuild_report
from codevecs.papers.writing import write_output
from codevecs.results.records import write_record
from made_up import RIGHT, store_study

RUN = "cells/plain/glove/seed2"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "study"


@pytest.fixture
def manifest(folder):
    return store_study(folder)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def write(name, folder, manifest):
    """Make one output as the workflow does, and return the text of its first file."""
    output = outputs_of(manifest)[name]
    runs = [run for run in manifest.runs if output.reads_run(manifest, run)]
    write_output(output, Results(folder, manifest, runs), {file: folder / file for file in output.files})
    return (folder / output.files[0]).read_text()


def change_key(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"key": "another"}))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:20])


def swap_predictions(path):
    shutil.copy(path.with_stem("seed1"), path)


def test_listing_the_outputs_imports_nothing_heavy():
    code = (
        "import sys, codevecs.papers.outputs, codevecs.papers.ding2022, codevecs.papers.naming;"
        "print({'pandas', 'scipy', 'matplotlib'} & set(sys.modules))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "set()\n"


@pytest.mark.parametrize("paper", ["ding2022", "naming"])
def test_each_output_comes_after_those_that_it_reads(manifest, paper):
    there = {"leakage.csv", "neighbours.csv"}
    for output in outputs_of(manifest.model_copy(update={"paper": paper})).values():
        assert set(output.reads_files) <= there
        assert callable(output.summary.load())
        assert all(path.is_file() for path in output.package_files)
        there |= set(output.files)


def test_scores_come_from_the_predictions_and_names_from_the_manifest(folder, manifest):
    write("scores", folder, manifest)
    scores = pd.read_csv(folder / "scores.csv", keep_default_na=False)
    accuracies = [5 * (right + more) for right in RIGHT.values() for more in (0, 1)]
    assert list(scores["score"]) == [*accuracies, *(100 - accuracy for accuracy in accuracies), *accuracies]
    assert list(scores["embedding"]) == [run.embedding for run in manifest.runs]
    assert list(scores["variant"]) == [""] * 12 + ["frozen"] * 6


@pytest.mark.parametrize(
    ("file", "damage", "table"),
    [
        (f"{RUN}.json", change_key, "table3"),
        (f"{RUN}.json", cut_short, "table3"),
        (f"{RUN}.json", os.remove, "table3"),
        (f"{RUN}.parquet", swap_predictions, "table3"),
        (f"{RUN}.parquet", os.remove, "table3"),
        ("embeddings/glove.json", change_key, "table2"),
    ],
)
def test_a_result_that_is_damaged_or_is_not_the_manifests_is_refused(folder, manifest, file, damage, table):
    damage(folder / file)
    with pytest.raises(InputError, match=file):
        write(f"tables/{table}", folder, manifest)


def test_a_table_does_not_read_an_intervals_file_that_it_did_not_ask_for(folder, manifest):
    (folder / "intervals.csv").write_text("dataset,variant,embedding,baseline,gain,low,high\nplain,,glove,none,9,8,9\n")
    assert "| Plain | +20.0 (" in write("tables/gains", folder, manifest)


def means_of(table):
    return re.sub(r" ± [0-9.]+", "", table)


def test_the_gaps_of_a_partial_study_are_named_and_left_out(folder, manifest):
    table = write("tables/table3", folder, manifest.model_copy(update={"gaps": ["plain/own"]}))
    assert "| Plain | 52.5 | **72.5** | not run |" in means_of(table)
    assert "are left out: plain/own." in table


def test_time_is_summed_from_the_records(folder, manifest):
    (folder / "datasets/plain").mkdir(parents=True)
    (folder / "datasets/plain/dataset.json").write_text('{"format": 1, "seconds": 120}')
    expected = {"Datasets": 2, "GloVe": 0.5, "Own": 0.5, "classification": 0.6, "their:Task": 0.6}
    assert minutes_per_stage(Results(folder, manifest, manifest.runs)) == pytest.approx(expected)


def test_a_report_is_rebuilt_from_the_folder_alone(folder, manifest, tmp_path):
    change_key(folder / f"{RUN}.json")
    cut_short(folder / "embeddings/own.json")
    before = contents(folder)
    out = tmp_path / "out"

    page = rebuild_report(folder, out).read_text()

    assert contents(folder) == before
    written = {path.relative_to(out).as_posix() for path in out.rglob("*.*")}
    assert written == {file for output in outputs_of(manifest).values() for file in output.files}
    assert "are left out: plain/glove, embeddings/own." in page
    # None of these datasets is the paper's.
    assert "Test scores without tuning" in page
    assert not re.search(r"Ding et al|Table \d[.]|paper's", page)
    table = (out / "tables/table3.md").read_text()
    assert "| Plain | 52.5 | not run | **87.5** |" in means_of(table)
    assert "| Theirs | **47.5** | 27.5 | 12.5 |" in means_of(table)
    assert "| Plain | 87.5 |  | +35.0 (" in (out / "comparisons/own.md").read_text()
    assert "| Plain | not run | not run | not run |" in (out / "tables/leakage.md").read_text()
    texts = [path for path in out.rglob("*.*") if path.suffix in (".csv", ".md", ".html")]
    assert [path.name for path in texts if "frozen" in path.read_text()] == ["scores.csv"]


def test_tokens_that_look_like_formulas_are_shown_as_they_are_spelled(folder, manifest, tmp_path):
    tokens = ["=1+1", "'='", "'a'"]
    rows = [("glove", as_text(token), as_text(f"{token} list")) for token in tokens]
    pd.DataFrame(rows, columns=["embedding", "token", "neighbours"]).to_csv(folder / "neighbours.csv", index=False)
    page = html.unescape(rebuild_report(folder, tmp_path / "out").read_text())
    assert all(f">{token}<" in page and f">{token} list<" in page for token in tokens)


@pytest.mark.parametrize(
    ("file", "damage"),
    [("leakage.json", change_key), ("leakage.json", os.remove), ("leakage.csv", lambda path: os.truncate(path, 52))],
)
def test_a_leakage_file_that_is_not_the_manifests_is_not_shown(folder, manifest, file, damage):
    lines = b"dataset,n_test,in_training,in_corpus\nplain,20,12.5,37.5\n"
    (folder / "leakage.csv").write_bytes(lines)
    write_record(folder / "leakage.json", {"key": "k", "files": {"table.csv": hashlib.sha256(lines).hexdigest()}})
    manifest.keys = {"leakage": "k"}
    assert "| Plain | 20 | 12.5 | 37.5 |" in write("tables/leakage", folder, manifest)
    damage(folder / file)
    assert "| Plain | not run | not run | not run |" in write("tables/leakage", folder, manifest)


def test_a_study_with_embeddings_and_no_run_yet_has_a_report(folder, manifest, tmp_path):
    shutil.rmtree(folder / "cells")
    assert "Partial results." in rebuild_report(folder, tmp_path / "out").read_text()
    assert "| Vocabulary | 7 | 7 |" in (tmp_path / "out/tables/table2.md").read_text()


@pytest.mark.parametrize(
    ("source", "out", "reason"),
    [
        ("absent", "out", "is not a folder"),
        ("empty", "out", "holds no results"),
        ("study", "study", "would write into"),
        ("study", "study/new", "would write into"),
        ("study", "link/new", "would write into"),
        ("holder/tables", "holder", "would write into"),
        ("study", "holder/tables", "holds a stored study"),
        ("study", "file", "it is a file"),
    ],
)
def test_a_refusal_changes_nothing(folder, manifest, tmp_path, source, out, reason):
    (tmp_path / "empty").mkdir()
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to(folder)
    shutil.copytree(folder, tmp_path / "holder/tables")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=reason) as refusal:
        rebuild_report(tmp_path / source, tmp_path / out)
    assert "\n" not in str(refusal.value)
    assert contents(tmp_path) == before
