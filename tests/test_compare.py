"""`codevecs compare` under `frozen`, and the scores that the package ships for it."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from typer.testing import CliRunner

from browser import assert_reads_well, needs_chromium
from codevecs.analysis import verdict_page
from codevecs.analysis.packed import open_pack, pack_study
from codevecs.analysis.page import Evidence
from codevecs.analysis.results import read_csv
from codevecs.cli import app
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.judging import shipped
from codevecs.judging.answer import Answer
from codevecs.papers.rebuild import open_study
from codevecs.vectors.store import write_vectors
from studies import codevecs, plan_of, snakemake, write_config
from test_encoders import save_model, save_tokenizer
from test_frozen import dataset_for, synonyms


def save_table(path, noise, seed=0):
    table = synonyms()
    rows = np.array(list(table.values()))
    write_vectors(path, list(table), rows + noise * np.random.default_rng(seed).standard_normal(rows.shape))


def config_in(folder, **changes):
    datasets = {task: dataset_for(task) | {"path": str(folder / f"{task}.csv")} for task in ("search", "defects")}
    embeddings = {name: {"method": "file", "path": str(folder / f"{name}.bin")} for name in ("exact", "blurred")}
    embeddings["tiny"] = {"method": "encoder", "folder": str(folder / "tiny"), "tasks": ["search"]}
    frozen = {"tables": 3, "seeds": [1, 2, 3], "labels": [20, 1000]}
    study = {"study": "own", "paper": "probe", "datasets": datasets, "embeddings": embeddings}
    return study | {"protocols": {"frozen": frozen}} | changes


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder in which the workflow has run a small study like `probe`, with no corpus, and has packed its tables."""
    folder = tmp_path_factory.mktemp("built")
    for task in ("search", "defects"):
        dataset_for(task)["path"].to_csv(folder / f"{task}.csv", index=False)
    for name, noise in (("exact", 0), ("blurred", 2), ("mine", 0.7), ("noise", 1000)):
        save_table(folder / f"{name}.bin", noise)
    torch.manual_seed(0)
    save_model(folder / "tiny")
    save_tokenizer(folder / "tiny")
    snakemake(folder, *write_config(folder, config_in(folder)))
    results = open_study(folder / "results" / "own")
    results.manifest.columns.pop("tiny")
    results.manifest.runs[:] = [run for run in results.runs if not run.embedding.startswith("tiny")]
    pack_study(results, folder / "shipped")
    return folder


@pytest.fixture
def compare(built, tmp_path, monkeypatch):
    """The command, in an empty folder, with the scores of `built` as the shipped ones."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shipped, "FOLDER", built / "shipped")

    def run(*arguments, **changes):
        write_config(tmp_path, config_in(built, **changes))
        options = ["--study", "study.yaml", "--cores", "1"]
        return CliRunner().invoke(app, ["compare", *map(str, arguments), *options], catch_exceptions=False)

    return run


def test_the_workflow_judges_tables_and_an_encoder(built):
    folder = built / "results" / "own"
    lines = read_csv(folder / "verdicts.csv").set_index(["dataset", "labels", "embedding", "baseline"])
    assert lines.loc[("search", 0, "exact", "none"), "verdict"] == "helps"
    assert lines.loc[("search", 0, "tiny", "none"), "high"] < lines.loc[("search", 0, "exact", "none"), "low"]
    assert set(lines.loc["defects"].index.get_level_values("labels")) == {20, 144}
    assert np.load(folder / "outputs" / "search" / "tiny.npy").shape == (120, 4)
    scores = pd.read_csv(folder / "scores.csv")
    assert scores["ndcg"].notna().equals(scores["dataset"] == "search")
    assert "Use exact for code search" in (folder / "report.html").read_text()


@pytest.mark.parametrize(
    ("verdict", "advice"),
    [("hurts", "Expect no gain"), ("negligible", "Expect no gain"), ("undecided", "No reason"), ("helps", "Prefer TF")],
)
def test_only_an_interval_that_rules_out_a_gain_says_to_expect_none(built, verdict, advice):
    lines = read_csv(built / "results/own/verdicts.csv")
    lines["verdict"] = np.where(lines["baseline"] == "none", verdict, "undecided")
    assert Answer(open_study(built / "results/own"), ["exact"], lines).advice()[0].startswith(advice)


def test_only_a_column_with_a_verdict_has_its_note_beside_the_advice(built):
    results = open_study(built / "results" / "own")
    results.manifest.columns["unjudged"] = results.manifest.columns["exact"]
    results.manifest.notes.update(exact="A note on exact.", unjudged="A note on unjudged.")
    page = verdict_page.body(replace(results, files={"verdicts.csv": results.folder / "verdicts.csv"}), Evidence())
    assert page.index("A note on exact.") < page.index("<img") < page.index("A note on unjudged.")


@needs_chromium
def test_a_phone_shows_the_verdicts_without_scrolling_sideways(built, compare, tmp_path):
    compare(built / "mine.bin")
    (page,) = tmp_path.glob("results/own/comparisons/*.html")
    assert [screen["cutEntries"] for screen in assert_reads_well(page.read_text(), tmp_path)] == [0, 0]


def test_a_file_is_placed_among_shipped_scores_and_nothing_else_is_computed(built, compare, tmp_path):
    done = compare(built / "mine.bin")
    assert done.stdout.startswith("Use mine.bin for code search and software defect prediction")
    assert re.search(r"\nsearch +MRR +[\d.]+ +\+[\d.]+ ±[\d.]+ helps +\+[\d.]+ ±[\d.]+ helps +2\n", done.stdout)
    assert "Places are among 4" in done.stdout
    assert "Coverage: " in done.stdout
    assert "roughly" in done.stderr
    stored = [path.read_text() for path in tmp_path.glob("results/_store/runs/*/record.json")]
    assert len(stored) == 4 * (1 + 1 + 3)
    assert all('"embedding": "own-mine.bin' in record for record in stored)
    (page,) = tmp_path.glob("results/own/comparisons/*.html")
    assert str(page.relative_to(tmp_path)) in done.stdout
    assert "Use mine.bin for code search" in page.read_text()
    assert "<img" in page.read_text()
    assert "finished already" in compare(built / "mine.bin").stderr


def test_the_command_gives_the_workflows_verdicts_on_several_cores(built, tmp_path):
    done = codevecs(
        tmp_path, "compare", str(built / "blurred.bin"), "--study", str(built / "study.yaml"), "--cores", "2"
    )
    assert done.returncode == 0, done.stderr
    (saved,) = tmp_path.glob("results/own/comparisons/*.verdicts.csv")
    ours, whole = (read_csv(path) for path in (saved, built / "results" / "own" / "verdicts.csv"))
    expected = whole[whole["embedding"] == "blurred"].reset_index(drop=True)
    pd.testing.assert_frame_equal(*(lines.drop(columns=["embedding", "flags"]) for lines in (ours, expected)))


def test_shipped_scores_of_other_examples_or_scoring_are_not_used(built, compare, tmp_path):
    datasets = config_in(built)["datasets"]
    changed = dataset_for("search")["path"]
    changed.loc[0, "code"] = "int other() { return 0; }"
    changed.to_csv(tmp_path / "changed.csv", index=False)
    datasets["search"]["path"] = str(tmp_path / "changed.csv")
    screen = compare(built / "mine.bin", datasets=datasets).stdout
    assert re.search(r"\nsearch .* helps\n", screen)
    assert re.search(r"\ndefects +144 .* helps +\d", screen)
    assert "some places are not given" in screen

    frozen = config_in(built)["protocols"]["frozen"] | {"whiten": False}
    assert "Place" not in compare(built / "mine.bin", "--datasets", "search", protocols={"frozen": frozen}).stdout


@pytest.mark.filterwarnings("ignore:Glyph 27")
def test_several_files_and_a_name_that_is_markup(built, compare, tmp_path):
    odd = tmp_path / "<b>\x1b$x$.bin"
    odd.write_bytes((built / "noise.bin").read_bytes())
    screen = compare(odd, built / "mine.bin", built / "mine.bin", "--datasets", "search").stdout
    assert screen.startswith("Of these, mine.bin is best")
    assert "No reason to use <b>?$x$.bin was found" in screen
    assert screen.count("Against random") == 2
    (page,) = tmp_path.glob("results/*/comparisons/*.html")
    assert "<b>\x1b" not in page.read_text()


def test_an_encoder_is_timed_first_and_its_outputs_are_kept(built, compare):
    done = compare(f"encoder:{built / 'tiny'}", "--datasets", "search")
    assert re.search(r"tiny \(encoder\) (takes roughly .* to read|reads) 120 texts", done.stderr)
    assert "an encoder reads every word" in done.stdout
    assert "texts" not in compare(f"encoder:{built / 'tiny'}", "--datasets", "search").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--protocol", "tuned"], "has only the protocol frozen"),
        (["--datasets", "serach"], "Did you mean 'search'"),
        (["absent.txt"], "absent.txt is not a file"),
    ],
)
def test_what_is_refused_before_any_run(built, compare, tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        compare(built / "mine.bin", *arguments)
    assert not list(tmp_path.glob("results/_store/runs/*"))


def test_probe_shares_its_embeddings_and_sources_with_quick():
    probe, quick = (plan_of({"extends": name}) for name in ("probe", "quick"))
    for column in probe.stored_columns:
        assert probe.embedding(column.name).key == quick.embedding(column.name).key
    for name in probe.study.config.sources.keys() - {"idbench", "cosqa"}:
        assert probe.study.config.sources[name] == quick.study.config.sources[name]


def test_the_shipped_scores_are_of_todays_datasets_and_scoring():
    """If this fails, `compare` gives no places until `probe` is run again and merged with `make reference`."""
    plan = plan_of({"extends": "probe"})
    packed = open_pack(shipped.FOLDER, columns=["control_tfidf"])
    assert {run.row for run in packed.runs} == set(plan.study.rows)
    for run in packed.runs:
        today = plan.runs(plan.cells[run.cell])[0]
        assert packed.scored_run(run).record["code"] == today.recipe.code.hash


def test_the_wheel_has_the_shipped_scores(installed):
    packed = open_pack(installed / "codevecs/bundle" / shipped.FOLDER.relative_to(HOME), rows=["cosqa@frozen"])
    assert {"minilm", "modernbert", "control_tfidf"} <= {run.embedding for run in packed.runs}


def test_a_note_on_a_model_stands_beside_its_advice():
    page = (shipped.FOLDER / "report.html").read_text()
    assert page.index("Use all-MiniLM") < page.index("was trained on CodeSearchNet") < page.index("<img")
