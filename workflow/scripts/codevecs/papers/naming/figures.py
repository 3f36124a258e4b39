"""The figures of the paper on method naming. Each function gives None if the study has nothing to draw in it."""

import math
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from codevecs.analysis.figures import add_legend, cycle_colour, panels
from codevecs.analysis.gains import mean_gains
from codevecs.analysis.results import Results
from codevecs.analysis.verdict_figures import draw_intervals
from codevecs.analysis.verdict_lines import Titles
from codevecs.papers.naming import transfer

_MARKERS = "osD^vP*X<>"


def _colour(results: Results, embedding: str) -> str:
    if embedding == transfer.baseline(results):
        return "black"
    return cycle_colour(list(results.manifest.columns).index(embedding))


def gains(results: Results) -> Figure | None:
    """The gain in F1, averaged over the projects."""
    intervals = transfer.f1_gains(results)
    if not intervals:
        return None
    index = pd.MultiIndex.from_tuples(list(intervals), names=["dataset", "embedding"])
    means = mean_gains(pd.DataFrame(list(intervals.values()), index), results.task_of).reset_index()
    return draw_intervals([("Mean over the projects", means)], Titles.of(results.manifest), "Gain in F1, in points")


def figure1(results: Results) -> Figure | None:
    """The validation loss on each project. Each line is the mean of the seeds, and its band is their range."""
    if results.records.empty:
        return None
    by_project = results.records.groupby("dataset", sort=False)
    figure, all_axes = panels(by_project.ngroups, 1.9)
    keys = {}
    for axes, (project, records) in zip(all_axes, by_project, strict=True):
        for name, runs in records.groupby("embedding", sort=False):
            losses = transfer.validation_curves(runs)
            epochs = losses.index + 1
            colour = _colour(results, name)
            keys[results.title(name)] = axes.plot(epochs, losses.mean(axis=1), color=colour, linewidth=1)[0]
            axes.fill_between(epochs, losses.min(axis=1), losses.max(axis=1), color=colour, alpha=0.15, linewidth=0)
        axes.set(title=results.manifest.rows[project].title, xlabel="Epoch", ylabel="Validation loss")
        axes.locator_params(axis="x", integer=True, nbins=4)
    add_legend(figure, keys)
    return figure


def figure2(results: Results) -> Figure | None:
    """Speed-up and improvement against overlap. A point's colour is its embedding, and its shape is its project."""
    measures = transfer.measures(results).dropna(subset=["overlap", "improvement"])
    if measures.empty:
        return None
    markers = dict(zip(measures.index.unique("project"), cycle(_MARKERS)))
    figure, all_axes = panels(2, 2.6, width=3.5)
    for axes, benefit in zip(all_axes, ("speedup", "improvement"), strict=True):
        for (project, name), point in measures.iterrows():
            axes.scatter(point["overlap"], point[benefit], color=_colour(results, name), marker=markers[project], s=18)
        axes.axhline(1, color="black", linewidth=0.6)
        r = transfer.correlations(measures, benefit)
        title = f"r = {_written(r.overall)} over all points, {_written(r.within_projects)} within projects"
        axes.set(xlabel="Overlap", ylabel=transfer.BENEFITS[benefit], title=title)
    keys = {}
    for name in measures.index.unique("embedding"):
        keys[results.title(name)] = Line2D([], [], color=_colour(results, name), linewidth=4)
    for project, marker in markers.items():
        keys[results.manifest.rows[project].title] = Line2D([], [], color="grey", linewidth=0, marker=marker)
    add_legend(figure, keys)
    return figure


def _written(correlation: float) -> str:
    return "n/a" if math.isnan(correlation) else f"{correlation:.2f}"
