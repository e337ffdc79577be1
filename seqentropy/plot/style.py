"""What all figures share: type, colours, size, and how they are saved."""

import functools
import io
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any, ParamSpec

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from seqentropy.measures.units import Base, unit_name

Arguments = ParamSpec("Arguments")

PAGE_WIDTH = 7.2
"""In inches: two columns of a journal."""

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PINK, SKY, INK, GREY, PALE = "#CC79A7", "#56B4E9", "#222222", "#777777", "#D4D4D4"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PINK, SKY, INK, GREY)
MARKERS = "os^Dv<>P*"

SMALL = 7

_SETTINGS: dict[Any, Any] = {
    "font.family": "DejaVu Sans",
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.labelsize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
    **{f"{axis}tick.labelsize": SMALL for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    "text.usetex": False,
    "text.parse_math": True,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "seqentropy",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


class Page(Figure):
    """A figure that keeps its style when it is saved, and gives the same bytes each time."""

    def savefig(self, fname: Any, **options: Any) -> None:
        kind = options.get("format") or PurePath(str(fname)).suffix[1:].lower()
        with matplotlib.rc_context(_SETTINGS):
            super().savefig(fname, **{"metadata": _UNDATED.get(kind), **options})

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=130)
        return picture.getvalue()


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Draw in our style without changing the caller's."""

    @functools.wraps(draw)
    def in_style(*args: Arguments.args, **options: Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(_SETTINGS):
            return draw(*args, **options)

    return in_style


def panel(ax: Axes | None, width: float, height: float) -> tuple[Figure, Axes]:
    """Return the caller's axes, or else new ones on a figure of their own."""
    ax = ax or Page((width, height), layout="constrained").subplots()
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure, ax


def literal(name: object, longest: int = 50) -> str:
    r"""Make a user's text draw as it is written, shortened in the middle if it must be.

    >>> literal("$x_1$"), literal("abcdefghij", longest=7)
    ('\\$x_1\\$', 'abc…hij')
    """
    text = "".join(x if x.isprintable() else " " if x.isspace() else "\ufffd" for x in str(name))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"
    return text.replace("$", r"\$")


def text_inches(text: str, size: float = SMALL) -> float:
    font = FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text.replace(r"\$", "$"), font, False)[0] / 72


def with_unit(quantity: str, base: Base) -> str:
    return f"{quantity} ({unit_name(base)})"


def score_label(score: str, base: Base) -> str:
    """Name the axis of a score, two of which have a unit of their own."""
    fixed = {"conservation": "Conservation (0–1)", "jsd": "JS divergence (bits)"}
    return fixed.get(score) or with_unit(score.replace("_", " ").capitalize(), base)


def whole_ticks(axis: Any, most: int = 8) -> None:
    """Tick an axis of positions or counts: whole numbers, with their thousands marked."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def side_legend(ax: Axes, handles: Sequence[Artist], labels: Sequence[str]) -> None:
    ax.legend(handles, labels, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)


def note_nothing(ax: Axes, text: str) -> None:
    ax.text(0.5, 0.5, text, color=GREY, ha="center", va="center", transform=ax.transAxes)
