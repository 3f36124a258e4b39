"""The figures that show verdicts.csv. Each function gives None if there is nothing to draw."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from codevecs.analysis.figures import (
    BLUE,
    GREY,
    RED,
    add_legend,
    cycle_colour,
    cycle_dashes,
    panels,
    set_panel_title,
    shortened,
)
from codevecs.analysis.results import Results
from codevecs.analysis.verdict_lines import BASELINE_TITLES, Titles, by_protocol, headline, is_pooled, stored_verdicts
from codevecs.analysis.verdicts import HELPS, HURTS, NEGLIGIBLE, UNDECIDED
from codevecs.results.manifest import BASELINE

# The marker says the same as the colour, for a reader who cannot tell the colours apart.
_MARKS = {HELPS: (BLUE, ">"), HURTS: (RED, "<"), NEGLIGIBLE: ("black", "s"), UNDECIDED: (GREY, "o")}


def pooled_gains(results: Results) -> Figure | None:
    lines = stored_verdicts(results)
    return None if lines is None else draw_pooled_gains(lines, Titles.of(results.manifest))


def label_curves(results: Results) -> Figure | None:
    lines = stored_verdicts(results)
    return None if lines is None else draw_label_curves(lines, Titles.of(results.manifest))


def _by_panel(lines: pd.DataFrame, titles: Titles) -> list[tuple[str, pd.DataFrame]]:
    """The title and the lines of each panel, which has one dataset or task under one protocol."""
    has_several = lines["protocol"].nunique() > 1
    return [
        (f"{titles.dataset(dataset)} ({protocol})" if has_several else titles.dataset(dataset), own)
        for (protocol, dataset), own in lines.groupby(["protocol", "dataset"], sort=False)
    ]


def draw_pooled_gains(lines: pd.DataFrame, titles: Titles, baseline: str = BASELINE) -> Figure | None:
    """A panel for the overall gain and for each task's, with a line for each embedding."""
    lines = lines[lines["baseline"] == baseline]
    if lines.empty:
        return None
    lines = pd.concat(map(headline, by_protocol(lines).values()))
    return draw_intervals(_by_panel(lines, titles), titles, f"Gain over {BASELINE_TITLES[baseline]}, in points")


def draw_intervals(gains_by_panel: list[tuple[str, pd.DataFrame]], titles: Titles, axis_label: str) -> Figure:
    """Each panel has a title, and a frame of `embedding`, `gain`, `low`, `high` and, if there is one, `verdict`."""
    every_gain = pd.concat([gains for _, gains in gains_by_panel])
    embeddings = list(every_gain["embedding"].unique())
    figure, all_axes = panels(len(gains_by_panel), height=0.65 + 0.15 * len(embeddings), sharey=True)
    for axes, (title, gains) in zip(all_axes, gains_by_panel, strict=True):
        axes.axvline(0, color="black", linewidth=0.6)
        places = gains["embedding"].map(embeddings.index)
        verdicts = gains.get("verdict", pd.Series(UNDECIDED, gains.index))
        for verdict in verdicts.unique():
            (colour, marker), own = _MARKS[verdict], verdicts == verdict
            axes.hlines(places[own], gains["low"][own], gains["high"][own], color=colour)
            axes.plot(gains["gain"][own], places[own], marker, color=colour, markersize=4)
        set_panel_title(axes, title)
        # An axis spans at least a point each way, or a gain of a hundredth would look large.
        low, high = axes.get_xlim()
        axes.set_xlim(min(low, -1), max(high, 1))
        axes.locator_params(axis="x", nbins=3 if len(all_axes) > 1 else 8, integer=True, steps=[1, 2, 5, 10])
        axes.tick_params(left=False)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="y", color="0.92", linewidth=0.6)
        axes.set_axisbelow(True)
    all_axes[0].set_yticks(range(len(embeddings)), [shortened(titles.embedding(name)) for name in embeddings])
    all_axes[0].set_ylim(len(embeddings) - 0.5, -0.5)
    figure.supxlabel(axis_label)
    if "verdict" in every_gain:
        keys = {word: Line2D([], [], color=colour, marker=marker, ms=4) for word, (colour, marker) in _MARKS.items()}
        add_legend(figure, keys, is_above=True)
    return figure


def draw_label_curves(lines: pd.DataFrame, titles: Titles) -> Figure | None:
    """A panel for each dataset that has run with several numbers of labels."""
    lines = lines[~is_pooled(lines) & (lines["baseline"] == BASELINE)]
    lines = lines[lines.groupby(["protocol", "dataset"])["labels"].transform("nunique") > 1]
    if lines.empty:
        return None
    embeddings = list(lines["embedding"].unique())
    datasets = _by_panel(lines, titles)
    figure, all_axes = panels(len(datasets), height=1.7, width=2.4)
    keys = {}
    # The intervals of one number of labels are moved apart a little, so that they do not hide each other.
    shifts = np.linspace(-0.2, 0.2, len(embeddings) + 2)[1:-1]
    for axes, (title, of_dataset) in zip(all_axes, datasets, strict=True):
        axes.axhline(0, color="black", linewidth=0.6)
        counts = sorted(of_dataset["labels"].unique())
        for place, embedding in enumerate(embeddings):
            curve = of_dataset[of_dataset["embedding"] == embedding].sort_values("labels")
            steps, colour = curve["labels"].map(counts.index) + shifts[place], cycle_colour(place + 1)
            (line,) = axes.plot(steps, curve["gain"], f"o{cycle_dashes(place + 1)}", color=colour, ms=2.5, linewidth=1)
            keys[titles.embedding(embedding)] = line
            axes.vlines(steps, curve["low"], curve["high"], color=colour, linewidth=0.6)
        axes.set_xticks(range(len(counts)), [f"{count:,}" for count in counts])
        axes.set_ylabel("Gain, in points")
        set_panel_title(axes, title)
    figure.supxlabel("Training labels")
    add_legend(figure, keys, is_above=True)
    return figure
