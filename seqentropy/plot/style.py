"""What all figures share: type, colours, size, and how they are saved."""

import functools
import inspect
import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, ParamSpec, cast

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from seqentropy.errors import OptionError
from seqentropy.measures.units import Base, unit_name
from seqentropy.plot.figure_options import FigureOptions, check_options, figure_inches
from seqentropy.plot.legibility import require_legible, warn_of_missing_letters

Arguments = ParamSpec("Arguments")

PAGE_WIDTH, PAGE_HEIGHT, POSTER_HEIGHT = 7.2, 9.4, 47
"""In inches. A page is two columns of a journal wide."""

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PINK, SKY, INK, GREY, PALE = "#CC79A7", "#56B4E9", "#222222", "#777777", "#D4D4D4"
SLATE, FAINT = "#56626E", "#AAAAAA"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PINK, SKY, INK, GREY)
MARKERS = "os^Dv<>P*"

SMALLEST, LABEL, SMALL, NORMAL, TITLE = 6, 6.5, 7, 8, 9
"""Sizes of type, in points. Journals take none under 6."""

_SETTINGS: dict[Any, Any] = {
    "font.size": NORMAL,
    "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
    "axes.titlesize": TITLE,
    "axes.titlelocation": "left",
    "axes.labelsize": NORMAL,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "figure.titlesize": TITLE,
    "figure.labelsize": NORMAL,
    "legend.fontsize": SMALL,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.0,
    **{f"{axis}tick.labelsize": SMALL for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    "text.hinting": "none",  # so that text is as wide in PNG as in PDF and SVG
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "seqentropy",
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def _our_style(font: str | None) -> Iterator[None]:
    """Start from matplotlib's defaults, so that no setting of the user's changes our figure."""
    # DejaVu Sans supplies the letters that a font lacks, and the last is for viewers of SVG.
    families = list(dict.fromkeys([font or "DejaVu Sans", "DejaVu Sans", "sans-serif"]))
    settings = {**_SETTINGS, "font.family": families}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        # matplotlib warns of each letter at each use. `warn_of_missing_letters` does so once.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


class Page(Figure):
    """A figure that keeps its style when it is saved, and gives the same bytes each time."""

    font: str | None = None

    def draw(self, renderer: RendererBase) -> None:
        with _our_style(self.font):
            super().draw(renderer)

    def savefig(self, fname: Any, **options: Any) -> None:
        kind = options.get("format") or PurePath(str(fname)).suffix[1:].lower()
        with _our_style(self.font):
            super().savefig(fname, **{"metadata": _UNDATED.get(kind), **options})

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=130)
        return picture.getvalue()


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Draw in our style and the chosen `font`, and refuse a `size` that the text does not fit."""
    keywords = {*inspect.signature(draw).parameters, *FigureOptions.__annotations__}

    @functools.wraps(draw)
    def in_style(*args: Arguments.args, **given: Arguments.kwargs) -> Figure:
        if unknown := given.keys() - keywords:
            raise TypeError(f"{draw.__name__}() has no keyword {min(unknown)!r}")
        options = cast("FigureOptions", given)
        check_options(**options)
        if options.get("size") is not None and given.get("ax") is not None:
            raise OptionError("`size` cannot be used with `ax`, which has a size of its own.")
        with _our_style(options.get("font")):
            figure = draw(*args, **given)
        if isinstance(figure, Page):
            figure.font = options.get("font")
            warn_of_missing_letters(figure, figure.font)
        if options.get("size") is not None:
            require_legible(figure)
        return figure

    return in_style


def page(width: float, height: float, options: FigureOptions) -> Figure:
    """Return a figure that lays itself out, of the size asked for or else of so many inches."""
    return Page(figure_inches(options, width, height), layout="constrained")


def panel(
    ax: Axes | None, width: float, height: float, options: FigureOptions | None = None
) -> tuple[Figure, Axes]:
    """Return the caller's axes, or else new ones on a `page` of their own."""
    ax = ax or page(width, height, options or {}).subplots()
    return figure_of(ax), ax


def figure_of(part: Axes | Figure) -> Figure:
    figure = part.get_figure(root=True)
    assert figure is not None
    return figure


def inches_of(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def cleared_size(ax: Axes) -> tuple[float, float]:
    """Empty the user's axes of their frame, and return the inches that they then have."""
    ax.set_axis_off()
    figure = figure_of(ax)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    return inches_of(ax)


def add_title(over: Axes | Figure, default: str, options: FigureOptions) -> None:
    """Put the user's title, or else `default`, over a panel or a figure, wrapped to its width.

    Call it last, since a panel's width depends on its labels. A title that the user has already
    given to their own axes stays, unless they pass another. An earlier `default` is replaced.
    """
    figure = figure_of(over)
    if isinstance(over, Figure):
        if title := title_text(default, options, figure.get_figwidth() - 0.2):
            over.suptitle(title)
        return
    if over.get_title("left") == getattr(over, "_default_title", None):
        over.set_title("", loc="left")
    is_default = options.get("title") is None
    if is_default and has_title(over):
        return
    if isinstance(figure, Page) and (engine := figure.get_layout_engine()):
        with warnings.catch_warnings(action="ignore"):  # `require_legible` reports a lack of room
            engine.execute(figure)
    over.set_title("", loc="center")
    over.set_title(title_text(default, options, inches_of(over)[0]), loc="left")
    vars(over)["_default_title"] = over.get_title("left") if is_default else None


def has_title(ax: Axes) -> bool:
    return bool(ax.get_title("left") or ax.get_title("center") or ax.get_title("right"))


def title_text(default: str, options: FigureOptions, inches: float) -> str:
    """Return the user's title, or else `default`, in lines that fit so many inches."""
    title = options.get("title")
    lines = [default] if title is None else [escaped(x, 500) for x in str(title).splitlines()]
    return "\n".join(wrapped(line, inches, TITLE) for line in lines)


def wrapped(text: str, inches: float, size: float = SMALL) -> str:
    """Break a text between words into lines that fit. A word that is too long is shortened."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_inches(f"{lines[-1]} {word}", size) <= inches:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word.replace(r"\$", "$"), inches, size))
    return "\n".join(lines)


def shortened(name: object, inches: float, size: float = SMALL) -> str:
    """Return a user's text as `escaped` does, shortened until it fits so many inches."""
    longest = min(len(str(name)), 200)
    while longest > 3 and (width := text_inches(escaped(name, longest), size)) > inches:
        longest = max(min(longest - 1, int(1.2 * longest * inches / width)), 3)
    return escaped(name, longest)


def escaped(name: object, longest: int = 50) -> str:
    r"""Make a user's text draw as it is written, shortened in the middle if it must be.

    >>> escaped("$x_1$"), escaped("abcdefghij", longest=7)
    ('\\$x_1\\$', 'abc…hij')
    """
    text = "".join(x if x.isprintable() else " " if x.isspace() else "\ufffd" for x in str(name))
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"
    return text.replace("$", r"\$")


def text_inches(text: str, size: float = SMALL) -> float:
    return _width(text, size, tuple(matplotlib.rcParams["font.family"]))


@functools.lru_cache(maxsize=4096)
def _width(text: str, size: float, families: tuple[str, ...]) -> float:
    font = FontProperties(family=list(families), size=size)
    return text_to_path.get_text_width_height_descent(text.replace(r"\$", "$"), font, False)[0] / 72


def with_unit(quantity: str, base: Base) -> str:
    return f"{quantity} ({unit_name(base)})"


def score_label(score: str, base: Base) -> str:
    """Name the axis of a score, two of which have a unit of their own."""
    fixed = {"conservation": "Conservation (0–1)", "jsd": "JS divergence (bits)"}
    return fixed.get(score) or with_unit(score.replace("_", " ").capitalize(), base)


class _WholeTicks(MaxNLocator):
    """Round whole numbers, no more of them than the axis has room for."""

    def __init__(self, most: int) -> None:
        super().__init__(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=2)
        self._most = most

    def __call__(self) -> Sequence[float]:
        axis: Any = self.axis
        width, height = inches_of(axis.axes)
        digits = len(f"{max(map(abs, axis.get_view_interval())):,.0f}")
        room = width / (0.062 * digits + 0.1) if axis.axis_name == "x" else height / 0.2
        self.set_params(nbins=max(min(self._most, int(room)), 1))
        low, high = sorted(axis.get_view_interval())
        ticks = [x for x in super().__call__() if low <= x <= high and x % 1 == 0]
        if len(ticks) < 2:
            return ticks
        # One number gives no scale, so the step is small enough for two, and may be too small.
        return ticks[:: math.ceil((high - low) / room / (ticks[1] - ticks[0]))]


def whole_ticks(axis: Any, most: int = 8) -> None:
    """Tick an axis of positions or counts: whole numbers, with their thousands marked."""
    axis.set_major_locator(_WholeTicks(most))
    axis.set_major_formatter("{x:,.0f}")


def note_empty(ax: Axes, text: str) -> None:
    """Say why a panel is empty. A note that is wider than the panel keeps clear of its y axis."""
    fits = text_inches(text, NORMAL) < inches_of(ax)[0]
    x, align = (0.5, "center") if fits else (0.05, "left")
    ax.text(x, 0.5, text, color=GREY, ha=align, va="center", transform=ax.transAxes)
