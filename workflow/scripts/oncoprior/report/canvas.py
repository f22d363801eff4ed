"""The look that all charts share, and their way to SVG."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oncoprior.report.blocks import Chart

INK, GREY, PALE = "#1c2733", "#66717e", "#b3bcc6"
# Okabe and Ito's colours, without the yellow that fades on white.
BLUE, VERMILION, SKY = "#0072b2", "#d55e00", "#56b4e9"
_COLOURS = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", SKY, "#000000")
_DASHES = ("-", (0, (3, 1.5)))
MAX_SERIES = len(_COLOURS) * len(_DASHES)
HALF, FULL = 5.0, 10.2  # widths in inches

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "svg.fonttype": "none",
    "svg.hashsalt": "oncoprior",
    "font.sans-serif": ["Arial", "DejaVu Sans"],
    "font.size": 9,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6eaee",
    "lines.linewidth": 1.6,
    "legend.frameon": False,
    "legend.fontsize": 8,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Matplotlib's defaults under ours, whatever the user's matplotlibrc says."""
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        # Text stays text in the SVG, so the reader's own fonts draw what matplotlib's lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def new_axes(height: float = 3.4, width: float = HALF, **settings: Any) -> Axes:
    return Figure((width, height), layout="constrained").add_subplot(**settings)


def row_axes(names: Iterable[str], width: float = HALF, limit: int = 30, **settings: Any) -> Axes:
    """Axes with a row for each name, the first on top at y = 0."""
    labels = [short(name, limit) for name in names]
    axes = new_axes(0.9 + 0.27 * len(labels), width, ylim=(len(labels) - 0.4, -0.6), **settings)
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    return axes


def draw_intervals(axes: Axes, scores: pd.DataFrame, colours: Sequence[str] | str = BLUE) -> None:
    axes.hlines(range(len(scores)), scores["low"], scores["high"], colors=colours, linewidth=2)
    axes.scatter(scores["mean"], range(len(scores)), c=colours, s=34, zorder=3)


def series_style(position: int) -> dict[str, Any]:
    dash, colour = divmod(position % MAX_SERIES, len(_COLOURS))
    return {"color": _COLOURS[colour], "linestyle": _DASHES[dash]}


def short(name: str, limit: int = 24) -> str:
    """A name cut in the middle to fit. XML allows no control characters."""
    name = "".join(letter if letter.isprintable() else " " for letter in name)
    return name if len(name) <= limit else f"{name[: limit // 2]}…{name[len(name) - (limit - 1) // 2 :]}"


def add_legend(axes: Axes, handles: Sequence[Artist], labels: Sequence[str], below: bool = False) -> None:
    place: Any = {"loc": "outside lower center", "ncols": 3} if below else {"loc": "outside right upper"}
    # Named afterwards, since some versions of matplotlib drop a label that starts with an underscore.
    legend = axes.figure.legend(handles, ["x"] * len(labels), **place)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def finish(axes: Axes, name: str, title: str, caption: str, data: pd.DataFrame) -> Chart:
    figure, svg = axes.figure, BytesIO()
    assert isinstance(figure, Figure)
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None, "Title": title})
    return Chart(name, title, caption, svg.getvalue(), data, wide=figure.get_figwidth() > HALF)
