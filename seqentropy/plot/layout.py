"""Tracks stacked under a title and a legend, on a new figure or within the user's axes.

All lengths are in inches, and are measured from the upper left corner.
"""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seqentropy.errors import OptionError
from seqentropy.plot.figure_options import FigureOptions, requested_inches, too_small
from seqentropy.plot.style import (
    LABEL,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    POSTER_HEIGHT,
    SMALL,
    SMALLEST,
    TITLE,
    Page,
    cleared_size,
    figure_of,
    has_title,
    shortened,
    text_inches,
    title_text,
    whole_ticks,
    wrapped,
)

_EDGE, _RIGHT, _GAP = 0.05, 0.18, 0.06
_TITLE_LINE, _LINE = 0.16, 0.125
_LEGEND_KEY = 0.3


@dataclass(frozen=True)
class Track:
    """One axes of the stack."""

    height: float
    draw: Callable[[Axes], None]
    limits: tuple[float, float]
    least_height: float | None = None
    """If this is given, the track shrinks and grows with the figure."""
    above: float = 0.03
    below: float = 0.0
    width: float = 1.0
    """As a share of the widest track."""
    names: Sequence[str] = ()
    """They stand level at the left, evenly spaced."""
    tick_width: float = 0.0
    """The room for the numbers of an axis, between the track and its names."""
    heading: str = ""
    """Stands in the room `above`."""
    y_label: str = ""
    """Stands upright at the far left, once for all the tracks that share it."""

    def stretched_height(self, stretch: float) -> float:
        return self.height if self.least_height is None else self.height * stretch


def _by_y_label(tracks: Sequence[Track]) -> dict[str, Sequence[Track]]:
    """Return the tracks that each `y_label` stands beside."""
    y_labels = [track.y_label for track in tracks]
    return {
        name: tracks[y_labels.index(name) : len(tracks) - y_labels[::-1].index(name)]
        for name in filter(None, y_labels)
    }


def _names_width(tracks: Sequence[Track]) -> float:
    return max(
        (_GAP + track.tick_width) + text_inches(line, LABEL)
        for track in tracks
        for line in "\n".join(track.names).split("\n")
    )


def with_x_axis(tracks: Sequence[Track]) -> list[Track]:
    """Return the tracks, with the positions numbered under the last."""
    *others, last = tracks

    def draw(ax: Axes) -> None:
        last.draw(ax)
        whole_ticks(ax.xaxis, 10)
        ax.tick_params(axis="x", labelsize=LABEL, pad=2)
        ax.spines["bottom"].set_visible(True)

    return [*others, dataclasses.replace(last, draw=draw, below=0.19)]


class Layout:
    """The room for a figure: the user's `ax`, the `size` that was asked for, or else a page."""

    def __init__(self, ax: Axes | None, options: FigureOptions, title: str) -> None:
        self._ax, self._options, self._title = ax, options, title
        width, self.fixed_height = requested_inches(options) if ax is None else cleared_size(ax)
        self.width, self._may_narrow = width or PAGE_WIDTH, width is None
        self.page_height = PAGE_HEIGHT
        self.left = 0.0
        self.legend: list[Artist] = []
        self.legend_heading = ""
        self.x_label = ""
        if ax and options.get("title") is None and has_title(ax):
            self._title = ""

    @property
    def track_width(self) -> float:
        return self.width - self.left - _RIGHT

    @property
    def name_width(self) -> float:
        """The most room that one name at the left may take."""
        return min(self.width / 5, 1.3)

    def fit_left_margin(self, tracks: Sequence[Track]) -> None:
        """Leave the room that the labels at the left of these tracks need."""
        upright = (_names_width(span) + 2 * _LINE for span in _by_y_label(tracks).values())
        self.left = _EDGE + max([_names_width(tracks), *upright])

    def narrow_to(self, track_width: float) -> None:
        """Give up width that the tracks do not need, unless the width was asked for."""
        if self._may_narrow:
            self.width = min(self.width, max(self.left + track_width + _RIGHT, 3.5))

    def stretch(self, tracks: Sequence[Track]) -> float:
        """Return how many times their own height the flexible tracks get, or 0 if they misfit."""
        flexible = [x for x in tracks if x.least_height is not None]
        own = sum(track.height for track in flexible)
        room = (self.fixed_height or self.page_height) - self._height(tracks, 0)
        if any(x.height * room / own < (x.least_height or 0) for x in flexible):
            return 0
        return room / own if self.fixed_height else min(room / own, 1)

    def too_small(self, reason: str) -> OptionError:
        error = too_small(self.width, self.fixed_height or self.page_height, reason)
        return OptionError(error.problem.replace("`size`", "`ax`")) if self._ax else error

    def draw(self, tracks: Sequence[Track]) -> Figure:
        """Draw the tracks from the top down. They run over a page only if they must."""
        if not self.stretch(tracks):
            self.page_height = POSTER_HEIGHT
        stretch = self.stretch(tracks)
        if not stretch or self.track_width < 0.7:
            raise self.too_small("its labels leave no room for the data")
        canvas = _Canvas(self._ax, self.width, self.fixed_height or self._height(tracks, stretch))
        y = self._draw_heading(canvas)
        spans: dict[str, tuple[float, float]] = {}
        for track in tracks:
            y += track.above
            height = track.stretched_height(stretch)
            ax = canvas.axes(self.left, y, track.width * self.track_width, height)
            ax.set(xlim=track.limits, xticks=[], yticks=[], facecolor="none")
            ax.spines[:].set_visible(False)
            track.draw(ax)
            self._hide_overhanging_number(ax, track)
            self._draw_names(canvas, track, y, height)
            if track.heading:
                heading = shortened(track.heading.replace(r"\$", "$"), self.track_width)
                canvas.text(self.left, y - 0.04, heading, size=SMALL)
            spans[track.y_label] = spans.get(track.y_label, (y,))[0], y + height
            y += height + track.below
        for y_label, beside in _by_y_label(tracks).items():
            self._draw_y_label(canvas, y_label, _names_width(beside), *spans[y_label])
        self._draw_x_label(canvas, max(track.width for track in tracks) * self.track_width, y)
        return canvas.figure

    def _draw_y_label(
        self, canvas: "_Canvas", label: str, names_width: float, top: float, bottom: float
    ) -> None:
        text = _in_two_lines(label, bottom - top + 0.1)
        x = self.left - names_width - _LINE * (1 if "\n" in text else 0.8)
        is_long = max(map(text_inches, text.splitlines())) > bottom - top + 0.2
        size = SMALLEST if is_long else SMALL
        canvas.text(x, (top + bottom) / 2, text, size=size, rotation=90, ha="center", va="center")

    def _draw_x_label(self, canvas: "_Canvas", axis_width: float, top: float) -> None:
        for number, line in enumerate(self._x_label_lines):
            half = text_inches(line) / 2 + _EDGE
            x = min(max(self.left + axis_width / 2, half), self.width - half)
            canvas.text(x, top + (number + 0.6) * _LINE, line, size=SMALL, ha="center", va="center")

    def _hide_overhanging_number(self, ax: Axes, track: Track) -> None:
        low, high = track.limits
        for label in ax.get_xticklabels():
            share = track.width * (label.get_position()[0] - low) / (high - low)
            right = self.left + share * self.track_width + text_inches(label.get_text(), LABEL) / 2
            label.set_visible(right < self.width - 0.01)

    def _draw_names(self, canvas: "_Canvas", track: Track, top: float, height: float) -> None:
        is_crowded = len(track.names) > 1 and height / len(track.names) < 0.098
        for index, name in enumerate(track.names):
            x, y = (
                self.left - _GAP - track.tick_width,
                top + height * (index + 0.5) / len(track.names),
            )
            canvas.text(x, y, name, size=SMALLEST if is_crowded else LABEL, ha="right", va="center")

    def _height(self, tracks: Sequence[Track], stretch: float) -> float:
        lines, keys = self._legend_parts
        legend_rows = len(lines) + self._legend_shape(keys)[0]
        heading = _TITLE_LINE * len(self._title_lines) + _LINE * legend_rows
        body = sum(x.above + x.below + x.stretched_height(stretch) for x in tracks)
        return 3 * _EDGE + heading + body + _LINE * len(self._x_label_lines)

    @property
    def _heading_left(self) -> float:
        return self.left if self.width > 5 else _EDGE

    @property
    def _heading_width(self) -> float:
        return self.width - self._heading_left - _EDGE

    @property
    def _title_lines(self) -> list[str]:
        return title_text(self._title, self._options, self._heading_width).splitlines()

    @property
    def _x_label_lines(self) -> list[str]:
        return wrapped(self.x_label, self.width - 2 * _EDGE).splitlines()

    @property
    def _legend_parts(self) -> tuple[list[str], list[Artist]]:
        """Return the lines above the keys, and the keys. A heading joins keys that fit one row."""
        if not self.legend_heading:
            return [], self.legend
        together = [Patch(visible=False, label=self.legend_heading), *self.legend]
        if self._legend_shape(together)[0] == 1:
            return [], together
        return wrapped(self.legend_heading, self._heading_width).splitlines(), self.legend

    def _legend_shape(self, keys: Sequence[Artist]) -> tuple[int, int]:
        """Return the fewest rows in which the keys fit the width, and their columns."""
        widths = [text_inches(str(x.get_label()), LABEL) + _LEGEND_KEY for x in keys]
        for rows in range(1, len(widths) + 1):
            columns = math.ceil(len(widths) / rows)
            needed = sum(map(max, np.array_split(widths, columns)))
            if needed - 0.1 <= self.width - self._heading_left or columns == 1:
                return rows, columns
        return 0, 0

    def _draw_heading(self, canvas: "_Canvas") -> float:
        y = _EDGE
        for line in self._title_lines:
            y += _TITLE_LINE
            canvas.text(self._heading_left, y - 0.05, line, size=TITLE)
        lines, keys = self._legend_parts
        for line in lines:
            y += _LINE
            canvas.text(self._heading_left, y - 0.04, line, size=LABEL)
        rows, columns = self._legend_shape(keys)
        if rows:
            canvas.legend(self._heading_left, y + 0.01, keys, columns)
        return y + rows * _LINE + _EDGE


def _in_two_lines(text: str, inches: float) -> str:
    """Break a label that is too long where the two lines are most nearly equal."""
    if text_inches(text) <= inches or " " not in text:
        return text
    breaks = (index for index, letter in enumerate(text) if letter == " ")
    at = min(breaks, key=lambda index: abs(2 * index - len(text)))
    return f"{text[:at]}\n{text[at + 1 :]}"


class _Canvas:
    """Places things by inches, on a new figure or within the user's axes."""

    def __init__(self, ax: Axes | None, width: float, height: float) -> None:
        self._owner: Axes | Figure = ax or Page((width, height))
        self._width, self._height = width, height
        self.figure = figure_of(self._owner)
        self._transform = ax.transAxes if ax else self.figure.transFigure

    def _place(self, x: float, y: float) -> tuple[float, float]:
        return x / self._width, 1 - y / self._height

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        box = (*self._place(x, y + height), width / self._width, height / self._height)
        owner = self._owner
        return owner.inset_axes(box) if isinstance(owner, Axes) else owner.add_axes(box)

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        self._owner.text(*self._place(x, y), text, transform=self._transform, **style)

    def legend(self, x: float, y: float, handles: Sequence[Artist], columns: int) -> None:
        self._owner.legend(
            handles=handles,
            ncols=columns,
            loc="upper left",
            bbox_to_anchor=self._place(x, y),
            bbox_transform=self._transform,
            fontsize=LABEL,
            handlelength=1.1,
            columnspacing=1.2,
            labelspacing=0.3,
            borderpad=0,
            borderaxespad=0,
        )
