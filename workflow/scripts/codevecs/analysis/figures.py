"""The report's figures. Each function gives None if the study has nothing to draw in it."""

from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from codevecs.analysis.ranks import friedman
from codevecs.analysis.results import BASELINE, Results
from codevecs.analysis.scores import coverage as coverage_of
from codevecs.analysis.table import figure as printed
from codevecs.metrics.metric import METRICS
from codevecs.papers.summaries import summaries_of

STYLE = {
    "font.size": 8,
    "text.parse_math": False,  # a name with `$` in it stays text
    "pdf.fonttype": 42,
    "svg.hashsalt": "codevecs",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}
_WIDTH = 7.2  # inches: two columns of a paper
_ABOVE, _BELOW, _UNSURE = "#2166ac", "#b2182b", "#888888"
_LIMIT = 10  # points of gain at which the colours saturate


def _heat_map(
    results: Results, values: pd.DataFrame, texts: pd.DataFrame, bold: pd.DataFrame, **colours: object
) -> Figure:
    figure = Figure(figsize=(_WIDTH, 1 + 0.22 * len(values)))
    axes, label = figure.subplots(), str(colours.pop("label"))
    image = axes.imshow(values, aspect="auto", **colours)  # type: ignore[arg-type]
    axes.set_xticks(range(values.shape[1]), [results.title(name) for name in values])
    axes.set_yticks(range(len(values)), [results.study.rows[name].title for name in values.index])
    axes.tick_params(top=False, labeltop=True, bottom=False, labelbottom=False, left=False)
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(values.to_numpy()):
        if not np.isnan(value):
            ink = "white" if np.mean(image.to_rgba(value)[:3]) < 0.5 else "black"
            weight = "bold" if bold.iloc[row, column] else "normal"
            axes.text(column, row, texts.iloc[row, column], ha="center", va="center", color=ink, weight=weight)
    figure.colorbar(image, label=label, shrink=0.6)
    return figure


def _gain_grids(results: Results) -> list[pd.DataFrame]:
    """Gain, low and high, each by dataset and pre-trained embedding."""
    found = results.gains()
    grids = [
        found[key].unstack().reindex(results.task_of.index, columns=results.pretrained)
        for key in ("gain", "low", "high")
    ]
    return [grid[grids[0].notna().any(axis=1)].astype(float) for grid in grids]


def gains(results: Results) -> Figure | None:
    gain, low, high = _gain_grids(results)
    if gain.empty:
        return None
    sure = (low > 0) | (high < 0)
    texts = gain.map(lambda value: printed(value, sign="+").text) + sure.map(lambda one: "*" if one else "")
    label = "Points over no embedding (*: the 95% interval excludes zero)"
    return _heat_map(results, gain, texts, sure, cmap="RdBu", vmin=-_LIMIT, vmax=_LIMIT, label=label)


def coverage(results: Results) -> Figure | None:
    cells = results.cells[results.cells["variant"] == ""]
    means = coverage_of(cells).groupby([cells["dataset"], cells["embedding"]]).mean()
    types, uses = (means[key].unstack().reindex(results.task_of.index, columns=results.pretrained) for key in means)
    if uses.isna().all(axis=None):
        return None
    texts = uses.map("{:.0f}".format) + " / " + types.map("{:.0f}".format)
    label = "Occurrences / types of token found (%)"
    return _heat_map(results, uses, texts, uses.isna(), cmap="Blues", vmin=0, vmax=100, label=label)


def panels(count: int, height: float, **options: bool) -> tuple[Figure, list[Axes]]:
    columns = min(count, 4)
    rows = -(-count // columns)
    figure = Figure(figsize=(_WIDTH, 0.5 + height * rows))
    boxes = list(figure.subplots(rows, columns, squeeze=False, **options).ravel())  # type: ignore[call-overload]
    for spare in boxes[count:]:
        spare.set_visible(False)
    return figure, boxes


def legend(figure: Figure, keys: Mapping[str, Artist]) -> None:
    figure.legend(keys.values(), keys.keys(), loc="outside lower center", ncols=min(len(keys), 7), frameon=False)


def intervals(results: Results) -> Figure | None:
    gain, low, high = _gain_grids(results)
    if gain.empty:
        return None
    places = -np.arange(gain.shape[1])
    figure, boxes = panels(len(gain), 0.5 + 0.14 * len(places), sharey=True)
    for axes, dataset in zip(boxes, gain.index, strict=False):
        colours = np.where(low.loc[dataset] > 0, _ABOVE, np.where(high.loc[dataset] < 0, _BELOW, _UNSURE)).tolist()
        axes.axvline(0, color="black", linewidth=0.6)
        axes.hlines(places, low.loc[dataset], high.loc[dataset], colors=colours)
        axes.scatter(gain.loc[dataset], places, c=colours, s=10)
        axes.set_yticks(places, [results.title(name) for name in gain])
        axes.set_title(results.study.rows[dataset].title)
    figure.supxlabel("Points over no embedding, with 95% intervals")
    return figure


def ranks(results: Results) -> Figure | None:
    """Demšar's critical-difference diagram: a bar joins the columns that Nemenyi's test cannot tell apart."""
    ranked = friedman(results.matrix([BASELINE, *results.pretrained]))
    if ranked is None:
        return None
    order, count = ranked.ranks.sort_values(), len(ranked.ranks)
    values, half = order.to_numpy(), -(-count // 2)
    reach = np.searchsorted(values, values + ranked.critical_difference) - 1
    bars = [(values[n], values[end]) for n, end in enumerate(reach) if end > n and (n == 0 or end > reach[n - 1])]
    figure = Figure(figsize=(_WIDTH, 1 + 0.2 * half + 0.1 * len(bars)))
    axes = figure.subplots()
    for place, (name, rank) in enumerate(order.items()):
        left = place < half
        depth, edge = 1 + len(bars) / 2 + (place if left else count - 1 - place), 0.8 if left else count + 0.2
        axes.plot([rank, rank, edge], [0, depth, depth], color="black", linewidth=0.7, clip_on=False)
        axes.text(edge, depth, f" {results.title(name)} ({rank:.2f}) ", ha="right" if left else "left", va="center")
    for place, (start, end) in enumerate(bars):
        axes.plot([start, end], [(place + 1) / 2] * 2, color=_ABOVE, linewidth=3, clip_on=False)
    axes.set(xlim=(1, count), ylim=(1 + len(bars) / 2 + half, 0), xticks=range(1, count + 1), yticks=[])
    axes.xaxis.tick_top()
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.set_title(f"Mean rank; critical difference {ranked.critical_difference:.2f}, Friedman p {ranked.p:.2g}")
    return figure


def curves(results: Results) -> Figure | None:
    cells, names = results.cells.reindex(columns=["dataset", "variant", "embedding", "history"]), results.columns(3)
    cells = cells[(cells["variant"] == "") & cells["embedding"].isin(names)].dropna(subset="history")
    if cells.empty:
        return None
    figure, boxes = panels(cells["dataset"].nunique(), 1.6)
    lines = {}
    for axes, (dataset, part) in zip(boxes, cells.groupby("dataset", sort=False), strict=False):
        row = results.study.rows[dataset]
        for name, runs in part.groupby("embedding", sort=False):
            epochs = pd.DataFrame([epoch for history in runs["history"] for epoch in history]).groupby("epoch").mean()
            key = "validation" if "validation" in epochs else "loss"
            colour, layer = ("black", 3) if name == BASELINE else (f"C{names.index(name) - 1}", 2)
            (lines[results.title(name)],) = axes.plot(epochs[key], color=colour, linewidth=1, zorder=layer)
        axes.set(
            title=row.title, xlabel="Epoch", ylabel="Training loss" if key == "loss" else METRICS[row.metric].title
        )
        axes.locator_params(axis="x", integer=True, nbins=4)
    legend(figure, lines)
    return figure


def time(results: Results) -> Figure | None:
    """From the benchmark files that Snakemake wrote for this study's jobs."""
    root, study = Path(results.files["intervals"]).parent / "benchmarks", results.study
    stages = {"Extraction": list(root.glob("extract/*.tsv")), "Datasets": list(root.glob("datasets/*.tsv"))}
    stages |= {results.title(name): [root / "embeddings" / f"{name}.tsv"] for name in results.embeddings}
    for cell in results.cells.itertuples():
        row = study.rows[f"{cell.dataset}@{cell.variant}" if cell.variant else cell.dataset]
        stages.setdefault(f"Cells: {row.task}", []).append(
            root / f"cells/{row.folder}/{cell.embedding}/seed{cell.seed}.tsv"
        )
    minutes = {
        stage: sum(pd.read_csv(path, sep="\t")["s"].sum() for path in paths if path.exists()) / 60
        for stage, paths in stages.items()
    }
    figure = Figure(figsize=(_WIDTH, 0.6 + 0.18 * len(minutes)))
    axes = figure.subplots()
    axes.bar_label(axes.barh(list(minutes), list(minutes.values()), color=_ABOVE), fmt=" %.1f")
    axes.invert_yaxis()
    axes.set_xlabel(f"Minutes, summed over jobs: {sum(minutes.values()):.0f} in all")
    return figure


def save_figure(name: str, results: Results, paths: Iterable[Path]) -> None:
    module = import_module(f"codevecs.analysis.{summaries_of(results.study).FIGURES[name]}")
    draw: Callable[[Results], Figure | None] = getattr(module, name)
    with mpl.rc_context(STYLE):  # type: ignore[arg-type]
        figure = draw(results)
        if figure is None:
            figure = Figure(figsize=(_WIDTH, 0.4))
            figure.text(0.5, 0.5, "This study has too few cells for this figure.", ha="center", va="center")
        for path in paths:
            figure.savefig(path, dpi=150)
