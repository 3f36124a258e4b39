"""The report's figures. Each function gives None if the study has nothing to draw in it."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from codevecs.analysis import scores
from codevecs.analysis.figures import BLUE, GREY, WIDTH, add_legend, cycle_colour, panels
from codevecs.analysis.gains import gains_over
from codevecs.analysis.ranks import friedman
from codevecs.analysis.results import Results
from codevecs.analysis.table import signed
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


def _gain_grids(results: Results) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The gains, and their lower and upper bounds, on the datasets that have any."""
    found = gains_over(results)
    gain, low, high = (_grid(results, found[key]) for key in ("gain", "low", "high"))
    has_gain = gain.notna().any(axis=1)
    return gain[has_gain], low[has_gain], high[has_gain]


def _heat_map(results: Results, values: pd.DataFrame, texts: pd.DataFrame, scale: _ColourScale) -> Figure:
    figure = Figure(figsize=(WIDTH, 1 + 0.22 * len(values)))
    axes = figure.subplots()
    image = axes.imshow(values, aspect="auto", cmap=scale.colour_map, vmin=scale.lowest, vmax=scale.highest)
    axes.set_xticks(range(values.shape[1]), results.titles(list(values)))
    axes.set_yticks(range(len(values)), [results.manifest.rows[dataset].title for dataset in values.index])
    axes.tick_params(top=False, labeltop=True, bottom=False, labelbottom=False, left=False)
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(values.to_numpy()):
        if np.isnan(value):
            continue
        is_on_dark = np.mean(image.to_rgba(value)[:3]) < 0.5
        colour = "white" if is_on_dark else "black"
        axes.text(column, row, texts.iloc[row, column], ha="center", va="center", color=colour)
    figure.colorbar(image, label=scale.label, shrink=0.6)
    return figure


def gains(results: Results) -> Figure | None:
    gain, _, _ = _gain_grids(results)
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
    texts = occurrences.map("{:.0f}".format) + " / " + types.map("{:.0f}".format)
    return _heat_map(results, occurrences, texts, _COVERAGE_SCALE)


def intervals(results: Results) -> Figure | None:
    gain, low, high = _gain_grids(results)
    if gain.empty:
        return None
    heights = -np.arange(gain.shape[1])  # The first embedding is at the top.
    figure, all_axes = panels(len(gain), 0.5 + 0.14 * len(heights), sharey=True)
    for axes, dataset in zip(all_axes, gain.index, strict=True):
        axes.axvline(0, color="black", linewidth=0.6)
        axes.hlines(heights, low.loc[dataset], high.loc[dataset], colors=GREY)
        axes.scatter(gain.loc[dataset], heights, c=GREY, s=10)
        axes.set_yticks(heights, results.titles(list(gain)))
        axes.set_title(results.manifest.rows[dataset].title)
    figure.supxlabel("Points over no embedding, with 95% intervals over the test examples alone")
    return figure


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
    figure = Figure(figsize=(WIDTH, 1 + 0.2 * labels_on_left + 0.1 * len(cliques)))
    axes = figure.subplots()
    for position, (name, rank) in enumerate(mean_ranks.items()):
        is_left = position < labels_on_left
        depth = first_depth + (position if is_left else count - 1 - position)
        edge = 0.8 if is_left else count + 0.2
        axes.plot([rank, rank, edge], [0, depth, depth], color="black", linewidth=0.7, clip_on=False)
        axes.text(edge, depth, f" {results.title(name)} ({rank:.2f}) ", ha="right" if is_left else "left", va="center")
    for position, (first, last) in enumerate(cliques):
        depth = (position + 1) / 2
        axes.plot([first, last], [depth, depth], color=BLUE, linewidth=3, clip_on=False)
    axes.set(xlim=(1, count), ylim=(first_depth + labels_on_left, 0), xticks=range(1, count + 1), yticks=[])
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.set_title(f"Mean rank; critical difference {ranked.critical_difference:.2f}, Friedman p {ranked.p:.2g}")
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
        axes.set(title=row.title, xlabel="Epoch")
        axes.locator_params(axis="x", integer=True, nbins=4)
    add_legend(figure, keys)
    return figure
