"""What all figures share: their style, their layout, and how they are saved."""

import io
import math
import textwrap
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Final

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# The widths in inches of two columns of a paper, and of a figure for a phone. Text has the same size in both.
WIDTH = 7.2
NARROW = 3.7
BLUE = "#2166ac"
RED = "#b2182b"
GREY = "#777777"

_CYCLE_LENGTH = 10
_PANEL_WIDTH = 1.8
_CHARACTERS_PER_INCH = 14
_LONGEST_LABEL = 24
_STYLE = {
    "font.size": 8,
    "axes.titlesize": "medium",
    "text.parse_math": False,  # A name with a `$` in it stays text.
    "pdf.fonttype": 42,
    "svg.hashsalt": "codevecs",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.labelsize": "medium",
    "figure.constrained_layout.use": True,
}

# It gives None if there is nothing to draw.
Draw = Callable[[], Figure | None]


def _style(width: float) -> AbstractContextManager:
    return mpl.rc_context(_STYLE | {"figure.figsize": (width, 1)})  # type: ignore[arg-type]


def _width() -> float:
    """The width of the figure that is being drawn."""
    return mpl.rcParams["figure.figsize"][0]


def is_narrow() -> bool:
    return _width() <= NARROW


def new_figure(height: float) -> Figure:
    return Figure(figsize=(_width(), height))


def wrapped(text: str, share: float = 1) -> str:
    """The text, in lines that fit this share of the figure's width."""
    return textwrap.fill(text, round(share * _width() * _CHARACTERS_PER_INCH))


def shortened(label: str) -> str:
    """A long name loses its middle, since names of files and models differ most at their ends."""
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 1]}…{label[-half:]}"


def cycle_dashes(position: int) -> str:
    """Lines are dashed once the colours start to repeat."""
    return "-" if position <= _CYCLE_LENGTH else "--"


def cycle_colour(position: int) -> str:
    """The colour of the column at this position. The first is usually the baseline, so the cycle starts after it."""
    return f"C{(position - 1) % _CYCLE_LENGTH}"


def panels(count: int, height: float, sharey: bool = False, width: float = _PANEL_WIDTH) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels, each `height` inches tall and at least `width` wide."""
    columns = min(count, max(int(_width() / width), 1))
    rows = math.ceil(count / columns)
    figure = new_figure(0.3 + height * rows)
    grid = list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).ravel())
    for spare in grid[count:]:
        spare.set_visible(False)
    return figure, grid[:count]


def set_panel_title(axes: Axes, title: str) -> None:
    layout = axes.get_gridspec()
    assert layout is not None
    axes.set_title(wrapped(title, share=0.66 / layout.ncols))


def add_legend(figure: Figure, keys: Mapping[str, Artist], is_above: bool = False) -> None:
    """One legend below or above all panels, with these keys by their labels. The figure grows to hold it."""
    labels = list(map(shortened, keys))
    # A key and the gap after it are as wide as five characters.
    lengths = [len(label) + 5 for label in labels]
    line_length = _width() * (_CHARACTERS_PER_INCH + 2)
    columns = len(labels) if sum(lengths) <= line_length else int(line_length / max(lengths))
    spacing = {"handlelength": 1.2, "handletextpad": 0.5, "columnspacing": 1}
    place: Final = "outside upper center" if is_above else "outside lower center"
    figure.legend(keys.values(), labels, loc=place, ncols=columns, frameon=False, **spacing)
    figure.set_figheight(figure.get_figheight() + 0.17 * math.ceil(len(keys) / columns))


def save_figure(draw: Draw, paths: Mapping[str, Path]) -> None:
    """Draw a figure in the shared style, and save it in each format that `paths` has a key for, such as `svg`."""
    with _style(WIDTH):
        figure = draw()
        if figure is None:
            figure = new_figure(0.4)
            figure.text(0.5, 0.5, "This study has too few cells for this figure.", ha="center", va="center")
        for file_format, path in paths.items():
            figure.savefig(path, format=file_format, dpi=150)
            # Working out the layout takes longer than drawing, and the other formats can keep it.
            figure.set_layout_engine("none")
            mpl.rcParams["figure.constrained_layout.use"] = False


def as_svg(draw: Draw, width: float) -> bytes | None:
    with _style(width):
        figure = draw()
        if figure is None:
            return None
        file = io.BytesIO()
        figure.savefig(file, format="svg", metadata={"Date": None})
        return file.getvalue()
