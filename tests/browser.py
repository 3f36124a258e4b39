"""Measure a page in Chromium, on a phone and on a desktop, light and dark."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

SCREENS = [(400, "dark"), (1200, "light")]
# Each frame is a screen. This clicks every fold of its page, and then measures the page.
MEASURE = """
function measure(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const style = element => frame.contentWindow.getComputedStyle(element);
  const width = page.documentElement.clientWidth;
  const cutEntries = all("td").filter(
    entry => entry.checkVisibility() && entry.getBoundingClientRect().right > width + 1).length;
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
    cutEntries,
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
    screens = measured(page, folder)
    for (_, scheme), screen in zip(SCREENS, screens, strict=True):
        assert (screen["overflow"], screen["outside"], screen["lostLabels"]) == (0, [], [])
        assert screen["folds"]
        assert all(fold == [False, True] for fold in screen["folds"])
        assert min(screen["textPixels"]) > 10
        assert screen["background"] == {"dark": "rgb(26, 26, 26)", "light": "rgb(255, 255, 255)"}[scheme]
        assert {"invert" in one for one in screen["figureFilters"]} == {scheme == "dark"}
    return screens
