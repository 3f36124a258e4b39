"""The figures that show verdicts.csv."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from codevecs.analysis.figures import BLUE, GREY, RED, add_legend, cycle_colour, panels
from codevecs.analysis.results import Results
from codevecs.analysis.verdict_tables import is_pooled, on_all_labels, stored_verdicts, title_of
from codevecs.analysis.verdicts import HELPS, HURTS, NEGLIGIBLE, UNDECIDED
from codevecs.results.manifest import BASELINE

_COLOURS = {HELPS: BLUE, HURTS: RED, NEGLIGIBLE: "black", UNDECIDED: GREY}
_GAIN = "Gain over random vectors"


def pooled_gains(results: Results) -> Figure | None:
    """A panel for the overall gain and for each task's, with a line for each embedding."""
    lines = stored_verdicts(results)
    if lines is None:
        return None
    lines = on_all_labels(lines[is_pooled(lines) & (lines["baseline"] == BASELINE)])
    embeddings = list(lines["embedding"].unique())
    pools = lines.groupby("dataset", sort=False)
    figure, axes = panels(len(pools), height=0.7 + 0.17 * len(embeddings), sharey=True)
    for ax, (pool, of_pool) in zip(axes, pools, strict=True):
        ax.axvline(0, color=GREY, linewidth=0.5)
        for line in of_pool.itertuples():
            place, colour = embeddings.index(line.embedding), _COLOURS[line.verdict]
            ax.plot([line.low, line.high], [place, place], color=colour)
            ax.plot(line.gain, place, "o", color=colour, markersize=3)
        ax.set_title(title_of(results, pool), fontsize="medium")
        ax.set_xlabel(_GAIN)
    axes[0].set_yticks(range(len(embeddings)), results.titles(embeddings))
    axes[0].set_ylim(len(embeddings) - 0.5, -0.5)
    add_legend(figure, {word: Line2D([], [], color=colour, marker="o") for word, colour in _COLOURS.items()})
    return figure


def label_curves(results: Results) -> Figure | None:
    """A panel for each dataset that has run with several numbers of labels."""
    lines = stored_verdicts(results)
    if lines is None:
        return None
    lines = lines[~is_pooled(lines) & (lines["baseline"] == BASELINE)]
    lines = lines[lines.groupby("dataset")["labels"].transform("nunique") > 1]
    if lines.empty:
        return None
    embeddings = list(lines["embedding"].unique())
    datasets = lines.groupby("dataset", sort=False)
    # The intervals of one number of labels are moved apart a little, so that they do not hide each other.
    shifts = np.geomspace(0.85, 1 / 0.85, len(embeddings) + 2)[1:-1]
    figure, axes = panels(len(datasets), height=1.8)
    keys = {}
    for ax, (dataset, of_dataset) in zip(axes, datasets, strict=True):
        ax.axhline(0, color=GREY, linewidth=0.5)
        for embedding, curve in of_dataset.sort_values("labels").groupby("embedding", sort=False):
            place = embeddings.index(embedding)
            labels, colour = curve["labels"] * shifts[place], cycle_colour(place + 1)
            (keys[results.title(embedding)],) = ax.plot(labels, curve["gain"], "o-", color=colour, markersize=2)
            ax.vlines(labels, curve["low"], curve["high"], color=colour, linewidth=0.5)
        ax.set(xscale="log", xlabel="Labels", ylabel=_GAIN)
        ticks = of_dataset["labels"].unique()
        ax.set_xticks(ticks, [str(tick) for tick in ticks])
        ax.minorticks_off()
        ax.set_title(title_of(results, dataset), fontsize="medium")
    add_legend(figure, keys)
    return figure
