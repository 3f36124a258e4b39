"""The report's figures. Each function gives None if the study has nothing to draw in it."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from codevecs.analysis import scores
from codevecs.analysis.figures import (
    BLUE,
    add_legend,
    cycle_colour,
    is_narrow,
    new_figure,
    panels,
    set_panel_title,
    shortened,
    wrapped,
)
from codevecs.analysis.gains import gains_over, mean_gains, pretrained_gains
from codevecs.analysis.ranks import friedman
from codevecs.analysis.results import Results
from codevecs.analysis.table import signed
from codevecs.analysis.verdict_figures import draw_intervals
from codevecs.analysis.verdict_lines import Titles
from codevecs.results.manifest import BASELINE


class _ColourScale(NamedTuple):
    colour_map: str
    # The colours saturate at these two values.
    lowest: float
    highest: float
    label: str


_GAIN_SCALE = _ColourScale("RdBu", -10, 10, "Points over no embedding")
_COVERAGE_SCALE = _ColourScale("Blues", 0, 100, "Occurrences / types of token found (%)")


def _grid(results: Results, values: pd.Series) -> pd.DataFrame:
    """Lay out values that are indexed by dataset and embedding as (datasets, pre-trained embeddings)."""
    return values.unstack().reindex(results.task_of.index, columns=results.pretrained).astype(float)


def _heat_map(results: Results, values: pd.DataFrame, texts: pd.DataFrame, scale: _ColourScale) -> Figure:
    figure = new_figure(1.6 + 0.28 * len(values) if is_narrow() else 1 + 0.22 * len(values))
    axes = figure.subplots()
    image = axes.imshow(values, aspect="auto", cmap=scale.colour_map, vmin=scale.lowest, vmax=scale.highest)
    axes.set_xticks(
        range(values.shape[1]), map(shortened, results.titles(list(values))), rotation=90 if is_narrow() else 0
    )
    axes.set_yticks(range(len(values)), [shortened(results.manifest.rows[name].title) for name in values.index])
    axes.tick_params(top=False, labeltop=True, bottom=False, labelbottom=False, left=False)
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(values.to_numpy()):
        if np.isnan(value):
            continue
        is_on_dark = np.mean(image.to_rgba(value)[:3]) < 0.5
        colour = "white" if is_on_dark else "black"
        label = texts.iloc[row, column]
        axes.text(column, row, label, ha="center", va="center", color=colour, fontsize=7 if is_narrow() else 8)
    figure.colorbar(
        image,
        label=wrapped(scale.label, share=0.65),
        location="bottom",
        shrink=0.9,
        aspect=40,
        pad=0.15 / figure.get_figheight(),
    )
    return figure


def gains(results: Results) -> Figure | None:
    gain = _grid(results, gains_over(results)["gain"]).dropna(how="all")
    if gain.empty:
        return None
    return _heat_map(results, gain, gain.map(lambda value: signed(value).text), _GAIN_SCALE)


def coverage(results: Results) -> Figure | None:
    records = results.records[results.records["variant"] == ""]
    means = scores.coverage(records).groupby([records["dataset"], records["embedding"]]).mean()
    types = _grid(results, means["coverage_types"])
    occurrences = _grid(results, means["coverage_occurrences"])
    if occurrences.isna().all(axis=None):
        return None
    separator = "\n" if is_narrow() else " / "
    texts = occurrences.map("{:.0f}".format) + separator + types.map("{:.0f}".format)
    return _heat_map(results, occurrences, texts, _COVERAGE_SCALE)


def intervals(results: Results) -> Figure | None:
    """A panel for each dataset."""
    gains = pretrained_gains(results).astype(float)
    return _interval_panels(results, gains, {row.dataset: row.title for row in results.rows})


def task_intervals(results: Results) -> Figure | None:
    """A panel for each task, with the mean over its datasets."""
    gains = mean_gains(pretrained_gains(results), results.task_of)
    return _interval_panels(results, gains, {row.task: row.task_title for row in results.rows})


def _interval_panels(results: Results, gains: pd.DataFrame, titles: dict[str, str]) -> Figure | None:
    """`gains` is indexed by the name of a panel, which has its title in `titles`, and by embedding."""
    if gains.empty:
        return None
    by_panel = [(titles[name], own.reset_index()) for name, own in gains.groupby(level=0, sort=False)]
    return draw_intervals(by_panel, Titles.of(results.manifest), "Gain over random vectors, in points")


def _cliques(ranks: np.ndarray, critical_difference: float) -> list[tuple[float, float]]:
    """The first and last rank of each largest group that Nemenyi's test cannot tell apart. `ranks` are sorted."""
    cliques = []
    furthest = 0
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + critical_difference)) - 1
        if last > first and last > furthest:
            cliques.append((rank, ranks[last]))
        furthest = last
    return cliques


def ranks(results: Results) -> Figure | None:
    """Demšar's critical-difference diagram: a bar joins the columns that Nemenyi's test cannot tell apart."""
    ranked = friedman(results.matrix([BASELINE, *results.pretrained]))
    if ranked is None:
        return None
    mean_ranks = ranked.ranks.sort_values()
    cliques = _cliques(mean_ranks.to_numpy(), ranked.critical_difference)
    count = len(mean_ranks)
    # The better half is labelled on the left, and the rest on the right. Labels start below the bars.
    labels_on_left = math.ceil(count / 2)
    first_depth = 1 + len(cliques) / 2
    figure = new_figure(1 + (0.35 if is_narrow() else 0.2) * labels_on_left + 0.1 * len(cliques))
    axes = figure.subplots()
    for position, (name, rank) in enumerate(mean_ranks.items()):
        is_left = position < labels_on_left
        depth = first_depth + (position if is_left else count - 1 - position)
        edge = 0.8 if is_left else count + 0.2
        axes.plot([rank, rank, edge], [0, depth, depth], color="black", linewidth=0.7, clip_on=False)
        separator = " \n " if is_narrow() else " "
        label = f" {shortened(results.title(name))}{separator}({rank:.2f}) "
        axes.text(edge, depth, label, ha="right" if is_left else "left", va="center")
    for position, (first, last) in enumerate(cliques):
        depth = (position + 1) / 2
        axes.plot([first, last], [depth, depth], color=BLUE, linewidth=3, clip_on=False)
    axes.set(xlim=(1, count), ylim=(first_depth + labels_on_left, 0), xticks=range(1, count + 1), yticks=[])
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    figure.suptitle(
        wrapped(f"Mean rank; critical difference {ranked.critical_difference:.2f}, Friedman p {ranked.p:.2g}")
    )
    return figure


def _mean_curve(histories: pd.Series) -> pd.Series:
    """The mean over the seeds, by epoch, of the validation score or, if a task has none, of the training loss."""
    epochs = pd.DataFrame([epoch for history in histories for epoch in history]).groupby("epoch").mean()
    return epochs["validation"] if "validation" in epochs else epochs["loss"]


def curves(results: Results) -> Figure | None:
    columns = results.columns(3)
    records = results.records.reindex(columns=["dataset", "variant", "embedding", "history"])
    records = records[(records["variant"] == "") & records["embedding"].isin(columns)].dropna(subset="history")
    if records.empty:
        return None
    by_dataset = records.groupby("dataset", sort=False)
    figure, all_axes = panels(by_dataset.ngroups, 1.6)
    keys = {}
    for axes, (dataset, runs) in zip(all_axes, by_dataset, strict=True):
        row = results.manifest.rows[dataset]
        for name, histories in runs.groupby("embedding", sort=False)["history"]:
            curve = _mean_curve(histories)
            if name == BASELINE:
                lines = axes.plot(curve, color="black", linewidth=1, zorder=3)
            else:
                lines = axes.plot(curve, color=cycle_colour(columns.index(name)), linewidth=1, zorder=2)
            keys[results.title(name)] = lines[0]
            axes.set_ylabel("Training loss" if curve.name == "loss" else row.metric_title)
        axes.set_xlabel("Epoch")
        set_panel_title(axes, row.title)
        axes.locator_params(axis="x", integer=True, nbins=4)
    add_legend(figure, keys)
    return figure
