"""A folder from before studies had a manifest opens whole, with its old scores. data/README.md describes the folder."""

import json
import os
import re
import shutil
import tarfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codevecs.analysis.formats import to_markdown
from codevecs.analysis.intervals import intervals
from codevecs.analysis.notes import study_notes
from codevecs.analysis.table import SPREAD_NOTE
from codevecs.papers.ding2022.evidence import controls, gains, variants
from codevecs.papers.ding2022.findings import FINDINGS
from codevecs.papers.ding2022.tables import table2, table3
from codevecs.papers.migration.matching import match
from codevecs.papers.rebuild import open_study, rebuild_report

RUN_NAMES = ["dataset", "variant", "embedding", "seed"]


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(Path(__file__).with_name("data") / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return (tmp_path / "kept").rename(tmp_path / "renamed")


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def recorded_scores(folder):
    records = [json.loads(path.read_text()) for path in folder.glob("cells/*/*/*.json")]
    return {tuple(record[name] for name in RUN_NAMES): record["score"] for record in records}


def scores_of(frame):
    return frame.set_index(RUN_NAMES)["score"].to_dict()


def edit_records(folder, pattern, change):
    for path in folder.glob(pattern):
        record = json.loads(path.read_text())
        change(record)
        path.write_text(json.dumps(record))


def entries(markdown):
    return [line.replace("**", "") for line in markdown.splitlines() if line.startswith("|")]


def without_spread(table):
    """A table as it was before it gave the spread over the seeds."""
    return re.sub(rf"\n- {SPREAD_NOTE}| {SPREAD_NOTE}| ± [0-9.]+", "", table)


def test_the_rebuilt_scores_and_tables_are_the_old_ones(folder, tmp_path):
    # The old tables do not show GloVe, which the last config no longer listed.
    for path in folder.glob("cells/*/glove"):
        shutil.rmtree(path)
    for path in folder.glob("embeddings/glove.*"):
        path.unlink()
    old = files_of(folder)

    page = rebuild_report(folder, tmp_path / "out").read_text()

    new = files_of(tmp_path / "out")
    expected = [name for name in old if "tables/" in name or name.startswith("comparisons/")]
    assert len(expected) == 3 * (10 + 9 + 1)
    for name in [*expected, "scores.csv", "intervals.csv", "naming/scores.csv"]:
        if "/" not in name.removeprefix("naming/"):
            assert new[name] == old[name], name
        # Table 5 is judged by today's rules, which are not those of the release that stored the folder.
        elif name.endswith(".md") and name != "tables/table5.md":
            # That release marked gains as significant, and put every note under every table. The figures are the same.
            assert entries(without_spread(new[name].decode())) == entries(old[name].decode()), name
        elif name.endswith(".csv") and not re.search("table5|gains|ranks|comparisons", name):
            rebuilt, stored = (pd.read_csv(root / name).drop(columns="notes") for root in (tmp_path / "out", folder))
            pd.testing.assert_frame_equal(rebuilt, stored)
    assert all(finding.claim in new["tables/table5.md"].decode() for finding in FINDINGS)
    assert new["naming/section.html"].decode() in page
    assert '<p class="warning">The data is generated. These scores show only that the workflow runs.</p>' in page
    assert files_of(folder) == old


def test_cells_that_the_last_config_left_out_are_shown_and_change_no_table_of_the_paper(folder):
    results = open_study(folder)
    assert scores_of(results.records) == recorded_scores(folder)
    assert "glove" in controls(results).header
    rebuilt = to_markdown(table3(results).with_notes(study_notes(results.manifest)))
    assert without_spread(rebuilt) == (folder / "tables/table3.md").read_text()


def test_a_folder_with_nothing_but_cells_opens_with_names_for_titles(folder, tmp_path):
    for study in (folder, folder / "naming"):
        for path in study.iterdir():
            if path.is_file():
                path.unlink()
            elif path.name not in ("cells", "naming"):
                shutil.rmtree(path)
    out = tmp_path / "out"
    rebuild_report(folder, out)
    for part in ("", "naming"):
        scores = pd.read_csv(out / part / "scores.csv", keep_default_na=False)
        assert scores_of(scores) == pytest.approx(recorded_scores(folder / part), rel=1e-5)
    assert "| Dataset | none | glove | mine | paths | shuffled | word2vec |" in (out / "tables/table3.md").read_text()


def test_one_table_gives_the_titles_that_it_has(folder):
    for path in folder.glob("*/*.md"):
        if path.name != "table4.md":
            path.unlink()
    (folder / "scores.csv").unlink()
    manifest = open_study(folder).manifest
    titles = {name: column.title for name, column in manifest.columns.items() if column.title != name}
    assert titles == {"word2vec": "Word2vec", "paths": "Paths | alone"}
    assert [row.title for row in manifest.rows.values()][:4] == [
        "OJClone",
        "OJ dataset",
        "POI 1.5->2.5",
        "Ant 1.5->1.6",
    ]


def test_a_folder_with_only_the_second_paper_opens(folder, tmp_path):
    for name in ("cells", "embeddings"):
        shutil.rmtree(folder / name)
    assert rebuild_report(folder, tmp_path / "out") == tmp_path / "out/naming/report.html"


def test_a_skipped_dataset_keeps_its_row(folder):
    for path in folder.glob("cells/ojclone*"):
        shutil.rmtree(path)
    scores = pd.read_csv(folder / "scores.csv")
    scores[scores["dataset"] != "ojclone"].to_csv(folder / "scores.csv", index=False)
    for path in folder.glob("tables/*.md"):
        lines = [line for line in path.read_text().splitlines() if "OJClone" not in line]
        if path.name == "table3.md":
            lines.insert(4, "| Code clone detection | F1 | OJClone | not run | not run | not run | not run |")
        path.write_text("\n".join(lines))
    results = open_study(folder)
    assert "| Code clone detection | F1 | OJClone | not run | not run |" in to_markdown(table3(results))
    assert results.manifest.gaps == []


@pytest.mark.parametrize(
    ("changed", "printed"),
    [
        ("cells/oj/[!c]*/*.json", "classification: epochs 9 (50), "),
        ("cells/oj/mine/seed1.json", "classification: epochs varies by cell, "),
    ],
)
def test_a_tasks_settings_are_those_of_its_cells_and_not_of_the_old_note(folder, changed, printed):
    edit_records(folder, changed, lambda record: record["settings"].update(epochs=9))
    assert printed in study_notes(open_study(folder).manifest)[-1]


def test_datasets_of_one_task_that_ran_with_different_settings_are_named_apart(folder):
    edit_records(folder, "cells/ant/[!c]*/*.json", lambda record: record["settings"].update(scale=True))
    note = study_notes(open_study(folder).manifest)[-1]
    assert note.endswith("; Ant 1.5->1.6: scale True (False).")


def test_an_embedding_that_was_made_again_does_not_lend_its_settings_to_older_cells(folder):
    edit_records(folder, "embeddings/word2vec.json", lambda record: record["settings"].update(epochs=77))
    (folder / "embeddings/word2vec.bin").write_bytes(b"other vectors")
    results = open_study(folder)
    table = to_markdown(table2(results).with_notes(study_notes(results.manifest)))
    assert "Word2vec: settings unknown;" in table
    assert "77" not in table
    assert scores_of(results.records) == recorded_scores(folder)


def test_cells_that_ran_on_other_examples_get_a_row_of_their_own(folder):
    edit_records(folder, "cells/ant/glove/*.json", lambda record: record["inputs"].update(examples="earlier"))
    for path in folder.glob("cells/ant/glove/*.parquet"):
        pd.read_parquet(path).head(30).to_parquet(path)
    results = open_study(folder)
    assert ["other_examples_1", "Software defect prediction", "Ant 1.5->1.6"] in [r[:3] for r in variants(results).rows]
    assert "not run" not in to_markdown(gains(results))


def test_lost_and_damaged_runs_become_gaps(folder):
    os.truncate(folder / "cells/oj/mine/seed1.parquet", 50)
    os.truncate(folder / "cells/ant/none/seed2.json", 50)
    shutil.rmtree(folder / "cells/ojclone/word2vec")
    results = open_study(folder)
    assert results.manifest.gaps == ["ojclone/word2vec", "oj/mine", "ant/none"]
    assert table3(results).header[3:] == ["No vectors", "Word2vec", "fastText", "My *own* vectors"]


def test_the_note_on_seeds_is_true_of_every_cell(folder):
    for path in folder.glob("cells/ant/glove/seed2.*"):
        path.unlink()
    assert study_notes(open_study(folder).manifest)[0].startswith("Study kept, the mean of 1 to 2 seeds.")


def test_the_number_of_resamples_is_found_from_the_intervals(folder):
    results = open_study(folder)
    fewer = replace(results, manifest=results.manifest.model_copy(update={"resamples": 300}))
    intervals(fewer).to_csv(folder / "intervals.csv", index=False, float_format="%.6g")
    assert open_study(folder).manifest.resamples == 300


@settings(max_examples=300)
@given(st.sets(st.sampled_from("abcde")), st.sets(st.sampled_from("abcde")), st.data())
def test_a_title_never_gets_the_wrong_name(shown, listed, data):
    truth = sorted(shown)
    candidates = [sorted({name} | data.draw(st.sets(st.sampled_from("abcde")))) for name in truth]
    for name, found in zip(truth, match(candidates, sorted(listed)), strict=True):
        assert found in (name, None)


def test_order_decides_between_columns_with_equal_scores():
    assert match([["a", "b"], ["a", "b"]], order=["b", "a"]) == ["b", "a"]


def test_a_second_paper_that_lost_its_runs_is_still_known_by_its_tables(folder):
    shutil.rmtree(folder / "naming/cells")
    (folder / "naming/scores.csv").unlink()
    assert open_study(folder / "naming").manifest.paper == "naming"
