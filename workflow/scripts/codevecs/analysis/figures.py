"""What all figures share: their style, their layout, and how they are saved."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# The width of two columns of a paper, in inches.
WIDTH = 7.2
BLUE = "#2166ac"
RED = "#b2182b"
GREY = "#888888"

_CYCLE_LENGTH = 10
_PANELS_PER_ROW = 4
_LEGEND_KEYS_PER_ROW = 7
_STYLE = {
    "font.size": 8,
    "text.parse_math": False,  # A name with a `$` in it stays text.
    "pdf.fonttype": 42,
    "svg.hashsalt": "codevecs",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}


def cycle_colour(position: int) -> str:
    """The colour of the column at this position. The first is usually the baseline, so the cycle starts after it."""
    return f"C{(position - 1) % _CYCLE_LENGTH}"


def panels(count: int, height: float, sharey: bool = False) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels, each `height` inches tall."""
    columns = min(count, _PANELS_PER_ROW)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(WIDTH, 0.5 + height * rows))
    grid = list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).ravel())
    for spare in grid[count:]:
        spare.set_visible(False)
    return figure, grid[:count]


def add_legend(figure: Figure, keys: Mapping[str, Artist]) -> None:
    """One legend below all panels, with these keys by their labels."""
    columns = min(len(keys), _LEGEND_KEYS_PER_ROW)
    figure.legend(keys.values(), keys.keys(), loc="outside lower center", ncols=columns, frameon=False)


def save_figure(draw: Callable[[], Figure | None], paths: Mapping[str, Path]) -> None:
    """Draw a figure in the shared style, and save it in each format that `paths` has a key for, such as `svg`."""
    with mpl.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = draw()
        if figure is None:
            figure = Figure(figsize=(WIDTH, 0.4))
            figure.text(0.5, 0.5, "This study has too few cells for this figure.", ha="center", va="center")
        for file_format, path in paths.items():
            figure.savefig(path, format=file_format, dpi=150)
