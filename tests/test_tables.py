"""Tables 3 and 4 from the paper's own cells, and the three renderings."""

import csv
import io
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from codevecs.analysis.formats import FORMATS, to_csv, to_latex, to_markdown
from codevecs.analysis.ranks import task_means
from codevecs.analysis.table import Number, Table, best_marks, number, text
from codevecs.papers.ding2022.published import published, published_scores
from codevecs.papers.ding2022.tables import table3, table4
from made_up import MadeUpRun, results_of, results_with

PAPER = published_scores()
AWKWARD = ["<b>bold</b>", "a|b", "_x_ y_z", "=SUM(A1)", "50% & $5 #1", "[x](y) *z*", "back\\slash ^~{", "None", "-1"]


def numbers(table, label):
    return [[text(entry) for entry in row[3:]] for row in table.rows if row[2] == label]


def test_task_means_of_the_published_cells():
    means = task_means(PAPER, results_of(PAPER).task_of)
    expected = {
        "comments": [14.90, 15.40, 15.90, 14.60, 15.30, 16.00, 16.70, 16.10, 15.70],
        "authorship": [87.50, 80.20, 87.50, 77.10, 85.40, 86.50, 87.00, 89.10, 79.70],
        "clones": [88.90, 90.30, 87.60, 85.90, 91.60, 90.85, 89.70, 87.60, 90.25],
        "classification": [88.50, 87.00, 89.20, 77.70, 91.20, 89.10, 79.80, 75.80, 89.70],
        "logging": [83.54, 83.16, 82.86, 82.12, 83.08, 83.72, 84.06, 82.92, 83.54],
        "defects": [44.49, 54.73, 56.79, 54.62, 58.70, 57.27, 58.73, 60.65, 57.14],
    }
    assert list(means.index) == list(expected)
    np.testing.assert_allclose(means, list(expected.values()), atol=0.0051)


def test_summary_rows_of_the_published_cells():
    table = table3(results_of(PAPER))
    assert numbers(table, "Best (%)") == [["4.5", "9.1", "4.5", "9.1", "18.2", "18.2", "18.2", "27.3"]]
    # The paper prints 9.7 for GloVe, and 20.0 for CodeBERT and CuBERT.
    assert numbers(table, "Best, weighted (%)") == [["3.3", "9.7", "8.3", "9.7", "27.8", "9.4", "22.8", "25.6"]]
    assert numbers(table, "Avg.")[0] == ["88.9", "90.3", "87.6", "85.9", "91.6", "90.9", "89.7", "87.6"]
    rows = list(csv.DictReader(io.StringIO(to_csv(table))))
    assert [row["Dataset"] for row in rows[21:]] == ["Xalan 2.4->2.5", *["Avg."] * 3, "Best (%)", "Best, weighted (%)"]
    assert rows[2]["bold"] == "Word2vec; GloVe; fastText"


def test_scores_that_print_alike_are_tied():
    assert best_marks(pd.DataFrame([[90.04, 89.96, 89.94, np.nan]])).iloc[0].tolist() == [True, True, False, False]


def test_what_was_not_run_says_so_and_wins_nothing():
    assert {row[-1] for row in table4(results_of(PAPER)).rows} == {Number("not run")}
    table = table3(results_of(PAPER.drop(columns="cubert", index="gcj")))
    assert numbers(table, "Google Code Jam") == [["not run"] * 8]
    assert numbers(table, "Best (%)")[0][0] == "9.5"  # Airavata and now Hadoop, of 21
    assert numbers(table, "Best (%)")[0][-1] == "not run"


def test_the_paper_agrees_with_itself_and_not_with_its_mirror():
    assert {text(row[2]) for row in published(results_of(PAPER)).rows} == {"1.00"}
    mirrored = published(results_of(100 - PAPER))
    assert {text(row[2]) for row in mirrored.rows} == {"-1.00"}
    assert text(mirrored.rows[0][3]) == "85.1 / 14.9 (+70.2)"


def test_a_users_table_is_not_the_papers_dataset_of_the_same_name():
    results = results_of(PAPER)
    results.manifest.rows["camel"].reader = "examples"
    assert {text(row[0]) for row in published(results).rows} == {row.title for row in results.rows} - {"camel"}


def awkward(names):
    return Table(names[0], ["Name", "Score"], [[name, number(-1.25, bold=True)] for name in names], names)


class PageText(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.tags = [], set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        if data.strip():
            self.texts.append(data)


@given(
    st.lists(st.sampled_from(AWKWARD) | st.text("a_*|\\<>&`[]()#-~!;", min_size=1, max_size=6), min_size=1, max_size=4)
)
def test_names_stay_text_in_markdown(names):
    page = PageText(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(to_markdown(awkward(names))))
    assert page.texts == [names[0], "Name", "Score", *(part for name in names for part in (name, "-1.3")), *names]


def test_names_stay_text_in_csv():
    rows = list(csv.reader(io.StringIO(to_csv(awkward(AWKWARD)))))[1:]
    assert [row[0] for row in rows] == [f"'{name}" if name[0] in "=-" else name for name in AWKWARD]
    assert {row[1] for row in rows} == {"-1.3"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    body = to_latex(awkward(AWKWARD)) + to_latex(table3(results_of(PAPER)))
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stdout.decode()[-2000:]


def test_a_score_has_its_spread_over_the_seeds_except_in_csv():
    runs = [MadeUpRun("oj", "none", score, seed) for seed, score in enumerate([80, 82, 84])]
    table = table3(results_with(runs))
    assert "**82.0 ± 2.0**" in FORMATS[".md"](table)
    assert ",82.0," in FORMATS[".csv"](table)
