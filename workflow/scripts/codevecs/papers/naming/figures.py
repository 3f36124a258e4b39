"""Figures 1 and 2 of the paper on method naming. Each function gives None if the study has nothing to draw in it."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from codevecs.analysis import transfer
from codevecs.analysis.figures import legend, panels
from codevecs.analysis.results import Results

_MARKERS = "osD^vP*X<>"


def _colour(results: Results, name: str) -> str:
    return "black" if name == transfer.baseline(results) else f"C{list(results.study.columns).index(name) - 1 + 10}"


def figure1(results: Results) -> Figure | None:
    """Each line is the mean of the seeds, and its band their range."""
    curves, projects, lines = transfer.validation_curves(results), results.cells["dataset"].unique(), {}
    if not curves:
        return None
    figure, boxes = panels(len(projects), 1.9)
    for axes, project in zip(boxes, projects, strict=False):
        for name, runs in ((name, runs) for (own, name), runs in curves.items() if own == project):
            epochs, colour = runs.index + 1, _colour(results, name)
            (lines[results.title(name)],) = axes.plot(epochs, runs.mean(axis=1), color=colour, linewidth=1)
            axes.fill_between(epochs, runs.min(axis=1), runs.max(axis=1), color=colour, alpha=0.15, linewidth=0)
        axes.set(title=results.study.rows[project].title, xlabel="Epoch", ylabel="Validation loss")
        axes.locator_params(axis="x", integer=True, nbins=4)
    legend(figure, lines)
    return figure


def figure2(results: Results) -> Figure | None:
    found = transfer.measures(results).dropna(subset=["overlap", "improvement"])
    if found.empty:
        return None
    figure, boxes = panels(2, 2.8)
    projects, names = found.index.unique("project"), found.index.unique("embedding")
    markers = {project: _MARKERS[place % len(_MARKERS)] for place, project in enumerate(projects)}
    for axes, benefit in zip(boxes, ("speedup", "improvement"), strict=True):
        for (project, name), one in found.iterrows():
            axes.scatter(one["overlap"], one[benefit], color=_colour(results, name), marker=markers[project], s=18)
        axes.axhline(1, color="black", linewidth=0.6)
        r = transfer.correlations(found, benefit).map("{:.2f}".format).replace("nan", "n/a")
        title = f"r = {r['all']} over all points, {r['within']} within projects"
        axes.set(xlabel="Overlap", ylabel=transfer.BENEFITS[benefit], title=title)
    keys = {results.title(name): Line2D([], [], color=_colour(results, name), linewidth=4) for name in names}
    keys |= {
        results.study.rows[one].title: Line2D([], [], color="grey", linewidth=0, marker=markers[one])
        for one in projects
    }
    legend(figure, keys)
    return figure
