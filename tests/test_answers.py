"""What a report says first, and what it leaves out."""

import math

import pandas as pd
import pytest

from codevecs.analysis.answers import answer, recommendation
from codevecs.analysis.notes import study_notes
from codevecs.analysis.page import study_warning
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Number, Table, gain_with_interval, text, without_gaps
from codevecs.analysis.verdict_figures import draw_label_curves, draw_pooled_gains
from codevecs.analysis.verdict_lines import Titles
from codevecs.analysis.verdict_page import protocol_views
from codevecs.analysis.verdict_tables import dataset_table, pooled_table, scores, winners_table
from codevecs.papers.outputs import outputs_of
from codevecs.papers.writing import write_output
from codevecs.results.manifest import TFIDF, baseline_for
from made_up import manifest_of, row, run_entry, store_study, verdict_line

TITLES = Titles({"a": "Ada", "b": "Bee"}, {"(logs)": "Log prediction", "(bugs)": "Bug prediction"}, {"noise"})


def lines_of(dataset, gains, **more):
    """`gains` has each embedding's gain over random vectors and over TF-IDF. Each interval is a point either way."""
    return pd.DataFrame(
        verdict_line(dataset, embedding, gain, baseline, **more)
        for embedding, pair in gains.items()
        for baseline, gain in zip(("none", TFIDF), pair, strict=False)
    )


def joined(*frames):
    return pd.concat(frames, ignore_index=True)


def test_the_answer_is_three_sentences_about_the_pretrained_embeddings():
    lines = joined(
        lines_of("(all)", {"a": (2, -3), "b": (0.5, -4), "noise": (9, 9)}),
        lines_of("(logs)", {"a": (4, -3), "b": (0.5, -4)}),
        lines_of("(bugs)", {"a": (0, -3), "b": (0.5, -4)}),
        lines_of("(bugs)", {"a": (0, -3), "b": (5, -4)}, labels=100),
    )
    assert answer(lines, TITLES) == [
        "Averaged over 2 tasks, one of the 2 embeddings beats random vectors: "
        "Ada is 2.0 points ahead (95% interval +1.0 to +3.0).",
        "Every embedding loses to TF-IDF: the best, Ada, is 3.0 points behind (95% interval -4.0 to -2.0).",
        "Some embedding clearly beats random vectors on log prediction, and on bug prediction when labels are few.",
    ]
    assert [list(row) for row in winners_table(lines, TITLES).rows] == [
        ["Log prediction", "Ada +4.0", "", ""],
        ["Bug prediction, 100 labels", "Bee +5.0", "", ""],
    ]


def test_a_lead_over_tfidf_alone_is_not_credited_to_the_embedding():
    assert answer(lines_of("(logs)", {"a": (0, 9)}), TITLES)[1].endswith("may come from the model alone.")
    assert answer(lines_of("(logs)", {"a": (3, 9)}), TITLES)[1].endswith("(95% interval +8.0 to +10.0).")


def test_an_embedding_that_ran_on_fewer_datasets_does_not_lead_overall():
    lines = joined(
        lines_of("(all)", {"a": (0.5,)}),
        lines_of("(all)", {"b": (8,)}, flags="only 1 of 2 datasets"),
        lines_of("(logs)", {"a": (0.5,), "b": (8,)}),
        lines_of("(bugs)", {"a": (0.5,)}),
    )
    assert answer(lines, TITLES)[0].startswith("Averaged over 2 tasks, Ada is not shown to beat random vectors")


@pytest.mark.parametrize(
    ("gains", "sentence", "reason"),
    [
        ({"a": (3, 2), "b": (5, 4)}, "Use Bee for log prediction.", "Ada would serve too"),
        # Bee is further ahead of TF-IDF, but so are its random vectors.
        ({"a": (3, 2), "b": (0, 4)}, "Use Ada for log prediction.", "2.0 points ahead"),
        ({"a": (0, 4), "b": (0, 4)}, "No embedding clearly beats both", "not shown to do worse with random vectors"),
        # A p of 0.04 does not stand as the better of two.
        ({"a": (3, 1.05), "b": (0, 0)}, "No embedding clearly beats both", "may be chance among 2"),
        ({"a": (3, 1.05)}, "Use Ada for log prediction.", "Ada beats random vectors and TF-IDF."),
        ({"a": (3, 0.5), "noise": (9, 9)}, "No embedding is shown to beat TF-IDF", "Ada is 0.5 points ahead"),
        ({"a": (3, -2), "b": (3, -5)}, "No embedding is shown to beat TF-IDF", "Use TF-IDF: the best embedding, Ada,"),
        ({"a": (0.5,), "b": (0,)}, "No embedding clearly beats random vectors", "Against random vectors"),
    ],
)
def test_an_embedding_is_recommended_only_if_it_clearly_beats_every_baseline(gains, sentence, reason):
    (said,), (advice,) = recommendation(lines_of("(logs)", gains), TITLES)
    assert said.startswith(sentence)
    assert reason in advice.reason


def test_a_gain_without_a_verdict_says_why():
    lines = lines_of("(logs)", {"a": (3,)}).assign(verdict="undecided")
    assert answer(lines, TITLES)[0].endswith("(95% interval +2.0 to +4.0), but both sides failed to learn.")
    assert "too few runs" in answer(lines.assign(low=math.nan, high=math.nan, p=math.nan), TITLES)[0]


def test_two_protocols_are_never_mixed():
    frozen = [lines_of(name, {"a": (7, 7)}, protocol="frozen", labels=0) for name in ("(logs)", "ours")]
    lines = joined(*frozen, *(lines_of(name, {"a": (-3, -3)}) for name in ("(logs)", "ours")))

    under_tuned, under_frozen = protocol_views(lines, TITLES)
    assert under_tuned.answer[0].startswith("On log prediction, Ada loses to random vectors")
    assert under_frozen.recommendation == ["Use Ada for log prediction."]
    assert [list(map(text, row)) for row in pooled_table(lines, TITLES, "none").rows] == [
        ["tuned", "Ada", "-3.0 (-4.0, -2.0) hurts"],
        ["frozen", "Ada", "+7.0 (+6.0, +8.0) helps"],
    ]
    by_dataset = dataset_table(lines, TITLES, "none")
    assert [list(map(text, row[:3])) for row in by_dataset.rows] == [["tuned", "ours", "500"], ["frozen", "ours", ""]]
    drawn = {axes.get_title(): list(axes.lines[-1].get_xdata()) for axes in draw_pooled_gains(lines, TITLES).axes}
    assert drawn == {"Log prediction (tuned)": [-3], "Log prediction (frozen)": [7]}
    # Each protocol has one number of labels, which is no curve.
    assert draw_label_curves(lines, TITLES) is None


def test_a_dataset_that_has_only_frozen_rows_shows_no_columns_own_random_tables(tmp_path):
    manifest = store_study(tmp_path)
    frozen = manifest.rows["plain@frozen"].model_copy(update={"gives_verdicts": True})
    runs = [run for run in manifest.runs if run.row == frozen.name]
    runs = [run.model_copy(update={"embedding": run.embedding.replace("none", baseline_for("own"))}) for run in runs]
    manifest = manifest.model_copy(update={"rows": {frozen.name: frozen}, "runs": runs})
    table = scores(Results(tmp_path, manifest, runs))
    assert list(table.header[2:]) == ["GloVe", "Own"]
    assert [list(map(text, row)) for row in table.rows] == [["Plain", "Accuracy", "72.5", "87.5"]]
    assert Titles.of(manifest).dataset("plain") == "Plain"


def test_a_page_names_what_was_not_run_and_shows_no_empty_row_or_column():
    gap, blank, score = Number(NOT_RUN), Number(""), Number("1.0")
    rows = [["x", gap, gap, blank], ["y", score, gap, blank], ["Avg.", score, gap, blank]]
    shown = without_gaps(Table("", ["Dataset", "A", "B", "C"], rows, summary_rows=frozenset([2])))
    assert (shown.header, shown.rows) == (["Dataset", "A"], [["y", score], ["Avg.", score]])
    assert (shown.summary_rows, shown.notes) == ({1}, ["Not run: B, x."])
    assert without_gaps(Table("", ["Dataset", "A"], [["x", gap]])).rows == []


def test_a_table_has_only_the_notes_on_what_it_rests_on(tmp_path):
    notes = {"study": "On the study.", "plain": "On a dataset.", "own": "On a column."}
    manifest = store_study(tmp_path).model_copy(update={"notes": notes})
    manifest.columns["glove"].tables = [3, 4]

    def notes_under(table):
        output = outputs_of(manifest)[f"tables/{table}"]
        write_output(output, Results(tmp_path, manifest, manifest.runs), {one: tmp_path / one for one in output.files})
        return [subject for subject, note in notes.items() if note in (tmp_path / output.files[0]).read_text()]

    assert notes_under("table2") == ["study", "own"]
    assert notes_under("table3") == ["study", "plain", "own"]
    assert notes_under("table4") == ["study", "plain"]


def test_the_page_starts_with_the_missing_columns_and_ends_with_why(tmp_path):
    notes = {"glove": "GloVe counts pairs.", "own": "Own was not run, because its model could not be downloaded."}
    manifest = store_study(tmp_path).model_copy(update={"notes": notes, "skip": list(notes)})
    assert study_warning(manifest) == "Not run: Own. The last section says why."
    assert study_notes(manifest) == [f"Study made-up, the mean of 2 seeds. {notes['own']}"]


def test_missing_verdicts_are_listed_only_beside_some_that_ran():
    rows = [row("oj", "classification", variant="tuned", protocol="tuned", gives_verdicts=True)]
    runs = [run_entry("oj@tuned", name, 1) for name in ("none", "glove")]

    def warning(*gaps):
        return study_warning(manifest_of("ding2022", {}, rows, runs, gaps=list(gaps)))

    assert warning("oj@tuned/glove").endswith("are left out: oj@tuned/glove.")
    assert warning("oj@tuned/none", "oj@tuned/glove") == ""


def test_a_task_without_any_run_for_its_verdicts_is_named_once():
    tasks = {"oj": "classification", "camel": "logging", "hadoop": "logging"}
    rows = [row(name, task, variant="tuned", protocol="tuned", gives_verdicts=True) for name, task in tasks.items()]
    runs = [run_entry(f"{dataset}@tuned", name, 1) for dataset in tasks for name in ("none", "glove")]
    gaps = [run.cell for run in runs[1:]]
    warning = study_warning(manifest_of("ding2022", {}, rows, runs, gaps=gaps))
    assert warning.endswith("are left out: oj@tuned/glove, all of logging under tuned.")


def test_the_end_of_an_interval_shows_its_side_of_zero():
    assert gain_with_interval(-0.1, -0.25, -0.005) == "-0.1 (-0.3, -0.0)"
    assert gain_with_interval(1, 0.005, 2) == "+1.0 (+0.0, +2.0)"
    assert gain_with_interval(1, math.nan, math.nan) == "+1.0"


@pytest.mark.parametrize(("over_random", "has_caveat"), [(3, False), (0, True)])
def test_a_lead_over_tfidf_has_a_caveat_if_any_winner_does_not_beat_random_vectors(over_random, has_caveat):
    sentences = answer(lines_of("(logging)", {"a": (3, 5), "b": (over_random, 4)}), TITLES)
    assert ("from the model alone" in sentences[1]) == has_caveat
