"""Each kind of report in Chromium, on a phone and on a desktop, light and dark."""

import pandas as pd
import pytest

from browser import assert_reads_well, needs_chromium
from codevecs.analysis.page import Evidence, render, render_page
from codevecs.analysis.verdict_lines import Titles
from codevecs.analysis.verdict_page import TEMPLATE, protocol_views
from codevecs.papers.rebuild import rebuild_report
from made_up import store_study, verdict_line

pytestmark = needs_chromium


def test_the_first_papers_report_without_verdicts(tmp_path):
    store_study(tmp_path / "study", first="oj")
    page = rebuild_report(tmp_path / "study", tmp_path / "out").read_text()
    assert "Table 3." in page
    assert_reads_well(page, tmp_path)


def test_a_study_of_ones_own_with_long_names(tmp_path):
    long_name = "vectors_" * 12
    lines = [
        verdict_line(dataset, embedding, 3, baseline)
        for dataset in ("(task)", long_name)
        for embedding in (long_name, "b", "c", "d")
        for baseline in ("none", "control_tfidf")
    ]
    views = protocol_views(pd.DataFrame(lines), Titles())
    body = render(TEMPLATE, views=views, notes=[], column_notes=[long_name], **vars(Evidence()))
    assert_reads_well(render_page(long_name, body, warning=long_name), tmp_path)


@pytest.mark.parametrize("study", ["sample", "sample/naming"])
def test_each_papers_report_with_verdicts(sample, tmp_path, study):
    assert_reads_well((sample / "results" / study / "report.html").read_text(), tmp_path)
