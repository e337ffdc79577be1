"""A score along more sites than a figure has room to letter."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from seqentropy._support.arrays import Floats, Ints, divide_or_nan
from seqentropy.plot.labels import HEADROOM, label_peaks
from seqentropy.plot.layout import Track
from seqentropy.plot.sites import MIN_OCCUPANCY
from seqentropy.plot.style import BLUE, LABEL, PALE, inches_of, note_empty, text_inches

PALE_BLUE, PALE_INK = "#BBD8EA", "#BFBFBF"
_PER_INCH = 200
_FEWEST_SMOOTHED = 150


class Scores(NamedTuple):
    """A value at each of some positions, in any order."""

    x: Floats
    y: Floats
    occupancy: Floats | float = 1.0
    variable_only: bool = False
    """Whether the sites that do not vary are left out, so that a mean would be too high."""

    @property
    def well_occupied(self) -> Floats:
        """The values of the sites that enough rows occupy."""
        return np.where(self.occupancy >= MIN_OCCUPANCY, self.y, np.nan)

    @property
    def highest(self) -> float:
        """The top of the scale. Gappy sites set it only if no other has a value."""
        return float(np.nanmax(self.well_occupied, initial=0) or np.nanmax(self.y, initial=0))

    def takes_a_mean(self) -> bool:
        """Say whether spikes would make a wall: tall ones stand in most of 300 equal bins."""
        if self.variable_only:
            return False
        bins = ((self.x - self.x.min()) * (300 / (np.ptp(self.x) + 1))).astype(np.int64)
        scored = bins[~np.isnan(self.well_occupied)]
        tall = bins[self.well_occupied > self.highest / 4]
        return len(scored) >= _FEWEST_SMOOTHED and len(np.unique(tall)) > len(np.unique(scored)) / 2

    def smoothed(self, window: int) -> tuple[Floats, Floats]:
        """Return places, and the mean in a window around each, with sites weighed by occupancy."""
        order = np.argsort(self.x, kind="stable")
        x, weights = self.x[order], (self.occupancy * ~np.isnan(self.y))[order]
        places = np.arange(x[0], x[-1] + 0.5, max(window // 10, 1))
        starts, stops = (np.searchsorted(x, places + side * window / 2) for side in (-1, 1))
        running_total = np.append(0, np.cumsum(weights * np.nan_to_num(self.y[order])))
        running_weight = np.append(0, np.cumsum(weights))
        total = running_total[stops] - running_total[starts]
        weight = running_weight[stops] - running_weight[starts]
        return places, divide_or_nan(total, np.where(weight >= 1, weight, 0))


def window_for(span: float) -> int:
    """Return a round number of positions that is about a sixtieth of a span.

    >>> window_for(9181), window_for(300)
    (200, 5)
    """
    windows = [digit * 10**power for power in range(10) for digit in (5, 10, 20)]
    return int(min(windows, key=lambda window: abs(math.log(window * 60 / span))))


def plain_number(value: float) -> str:
    """Write a tick's value with no exponent, which would be set too small.

    >>> plain_number(0.00005), plain_number(2.0)
    ('0.00005', '2')
    """
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def tick_label_width(highest: float) -> float:
    """Return the inches that the numbers of a `value_axis` need."""
    decimals = max(1, -math.floor(math.log10((highest or 1) / 6)))
    return 0.07 + text_inches("0." + "0" * decimals, LABEL)


def value_axis(ax: Axes, highest: float, *, with_names: bool) -> None:
    """Scale the axes to the highest value, with room above it for names if there are any."""
    height, highest = inches_of(ax)[1], highest or 1
    used = max(height - (HEADROOM if with_names else 0) - 0.02, height / 2)
    steps = int(np.clip(used / 0.16, 1, 5))
    ticks = np.array(MaxNLocator(steps + 1, steps=[1, 2, 5, 10]).tick_values(0, highest))
    ticks = ticks[(ticks >= 0) & (ticks <= 1.08 * highest)]
    highest = max(highest, ticks[-1])
    ax.set_yticks(ticks, [plain_number(tick) for tick in ticks], size=LABEL)
    ax.set_ylim(0, highest * height / used)
    ax.spines[["left", "bottom"]].set_visible(True)
    ax.spines["left"].set_bounds(0, highest)


def draw_spikes(ax: Axes, scores: Scores, colour: str) -> None:
    """Draw a spike for each site. Those of gappy sites are hairlines."""
    low, high = ax.get_xlim()
    spacing = np.median(np.diff(np.unique(scores.x))) if np.ptp(scores.x) else 1
    points_per_position = 72 * inches_of(ax)[0] / (high - low)
    points = float(np.clip(0.75 * points_per_position * min(spacing, 3), 0.6, 6))
    gappy = np.where(scores.occupancy < MIN_OCCUPANCY, np.minimum(scores.y, scores.highest), np.nan)
    for values, own, width in [(gappy, PALE, 0.25), (scores.well_occupied, colour, points)]:
        shown = _highest_by_pixel(ax, scores.x, values)
        ax.vlines(scores.x[shown], 0, values[shown], color=own, linewidth=width, zorder=1.5)


@dataclass(frozen=True)
class ScoreStyle:
    """How the panels of one figure draw their scores, so that they can be compared."""

    highest: float
    window: int | None = None
    """Of the running mean, if there is one."""
    colour: str = BLUE
    unit: str = "positions"
    has_spikes: bool = True
    pale_colour: str = PALE_BLUE
    """Of the spikes under a running mean."""

    @classmethod
    def for_peaks(cls, scores: Scores, span: float, unit: str) -> "ScoreStyle":
        """Choose as `shared_by` does, but keep the spikes, since the highest are to be named."""
        return cls(scores.highest, window_for(span) if scores.takes_a_mean() else None, unit=unit)

    @classmethod
    def shared_by(cls, panels: Sequence[Scores], span: float, unit: str) -> "ScoreStyle":
        """Choose spikes for rare variation, and for dense a running mean over pale spikes."""
        highest = max(scores.highest for scores in panels)
        if not any(scores.takes_a_mean() for scores in panels):
            return cls(highest)
        window = window_for(span)
        mean = max(np.nanmax(scores.smoothed(window)[1], initial=0) for scores in panels)
        # Under the spikes' scale, the mean of a long and sparse genome would lie on the axis.
        if mean < highest / 8:
            return cls(mean, window, unit=unit, has_spikes=False)
        return cls(highest, window, unit=unit)

    @property
    def mean_label(self) -> str:
        return f"Mean of {self.window:,} {self.unit}"

    @property
    def legend(self) -> list[Artist]:
        if not self.window:
            return []
        mean = Line2D([], [], color=self.colour, lw=1, label=self.mean_label)
        sites = Patch(color=self.pale_colour, lw=0, label="Each site")
        return [mean, sites] if self.has_spikes else [mean]

    def track(
        self,
        scores: Scores,
        name: Callable[[int], str] | None,
        limits: tuple[float, float],
        y_label: str,
        height: float,
    ) -> Track:
        """Return one panel. With `name`, which names a site by its index, peaks are labelled."""
        return Track(
            height,
            partial(self._draw, scores, name),
            limits,
            least_height=0.38 if name else 0.3,
            above=0.05,
            tick_width=tick_label_width(self.highest),
            y_label=y_label,
        )

    def _draw(self, scores: Scores, name: Callable[[int], str] | None, ax: Axes) -> None:
        value_axis(ax, self.highest, with_names=name is not None)
        if self.has_spikes:
            draw_spikes(ax, scores, self.pale_colour if self.window else self.colour)
        if self.window:
            ax.plot(*scores.smoothed(self.window), color=self.colour, linewidth=1)
        if not scores.highest:
            note_empty(ax, "No value" if np.isnan(scores.y).all() else "Every value is zero")
        elif name:
            label_peaks(ax, scores.x, scores.well_occupied, name, self.colour)


def _highest_by_pixel(ax: Axes, x: Floats, y: Floats) -> Ints:
    """Of the spikes that would share a pixel, keep the highest."""
    drawn = np.flatnonzero(y > 0)
    order = drawn[np.argsort(-y[drawn], kind="stable")]
    low, high = ax.get_xlim()
    pixels = ((x[order] - low) * (_PER_INCH * inches_of(ax)[0] / (high - low))).astype(np.int64)
    return order[np.unique(pixels, return_index=True)[1]]


def bin_edges(limits: tuple[float, float], most: int, step: int) -> Floats:
    """Return the edges of at most so many bins, each a whole number of steps wide."""
    size = step * np.ceil((limits[1] - limits[0]) / step / most)
    return np.arange(limits[0], limits[1] + size, size)


def bins_of(x: Floats, edges: Floats) -> Ints:
    return np.searchsorted(edges[1:-1], x, side="right")
