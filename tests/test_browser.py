"""Each kind of report in Chromium, on a phone and on a desktop, light and dark."""

import html
import json
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

from codevecs.analysis.page import Evidence, render, render_page
from codevecs.analysis.verdict_lines import Titles
from codevecs.analysis.verdict_page import TEMPLATE, protocol_views
from codevecs.papers.rebuild import rebuild_report
from made_up import store_study, verdict_line

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

SCREENS = [(400, "dark"), (1200, "light")]
# Each frame is a screen. This clicks every fold of its page, and then measures the page.
MEASURE = """
function measure(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const style = element => frame.contentWindow.getComputedStyle(element);
  const width = page.documentElement.clientWidth;
  const folds = all("summary").map(summary => {
    const content = summary.nextElementSibling, before = content.checkVisibility();
    summary.click();
    return [before, content.checkVisibility()];
  });
  const outside = all("body *").filter(
    element => !element.closest(".scroll table") && element.getBoundingClientRect().right > width + 1);
  for (const box of all(".scroll")) box.scrollLeft = box.scrollWidth;
  const lostLabels = all("th[scope=row] span, th[scope=rowgroup] span").filter(label => {
    const box = label.getBoundingClientRect();
    return !label.checkVisibility() || box.left < 0 || box.right > width;
  });
  return {
    folds,
    overflow: page.documentElement.scrollWidth - width,
    outside: outside.map(element => element.outerHTML.slice(0, 80)),
    lostLabels: lostLabels.map(label => label.textContent),
    // A figure's text is 8 points, and a point is 4/3 of a pixel at the figure's own size.
    textPixels: all("img").map(image => 8 * 4 / 3 * image.width / image.naturalWidth),
    figureFilters: all("img").map(image => style(image).filter),
    background: style(page.body).backgroundColor,
  };
}
onload = () => {
  document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(measure));
};
"""


def measured(page, folder):
    frames = [
        f'<iframe width="{width}" height="800" style="color-scheme: {scheme}" srcdoc="{html.escape(page)}"></iframe>'
        for width, scheme in SCREENS
    ]
    screens = folder / "screens.html"
    screens.write_text(f'<meta charset="utf-8"><script>{MEASURE}</script><body>{"".join(frames)}</body>', "utf-8")
    command = [CHROMIUM, "--headless", "--disable-gpu", "--hide-scrollbars", f"--user-data-dir={folder / 'profile'}"]
    command += ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium does not start as root without this.
    done = subprocess.run([*command, "--dump-dom", screens.as_uri()], capture_output=True, text=True, timeout=120)
    found = re.search(r"<body>(\[.*\])</body>", done.stdout)
    assert found, done.stderr[-2000:]
    return json.loads(html.unescape(found[1]))


def assert_reads_well(page, folder):
    for (_, scheme), screen in zip(SCREENS, measured(page, folder), strict=True):
        assert (screen["overflow"], screen["outside"], screen["lostLabels"]) == (0, [], [])
        assert screen["folds"]
        assert all(fold == [False, True] for fold in screen["folds"])
        assert min(screen["textPixels"]) > 10
        assert screen["background"] == {"dark": "rgb(26, 26, 26)", "light": "rgb(255, 255, 255)"}[scheme]
        assert {"invert" in one for one in screen["figureFilters"]} == {scheme == "dark"}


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
