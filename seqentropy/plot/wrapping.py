"""Wrapping an alignment's columns into rows, for the conservation figure and the logo."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from seqentropy._support.arrays import Bools
from seqentropy.alignment.profile import Profile
from seqentropy.plot.captions import position_label
from seqentropy.plot.features import Box, box_track, gene_boxes
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.secondary_structure import structure_track
from seqentropy.plot.sites import MIN_OCCUPANCY, by_group, column_positions, occupancy
from seqentropy.plot.style import (
    FAINT,
    INK,
    LABEL,
    POSTER_HEIGHT,
    inches_of,
    text_inches,
    with_unit,
)

_NUMBERS, _BETWEEN_ROWS = 0.17, 0.1
_DIVERGENT = 0.9
"""Sites are marked from this share of the highest divergence."""
_MARKED = "#FFF1BF"


class Row(NamedTuple):
    """The columns that stand side by side. The x axis counts the figure's columns from 0."""

    start: int
    stop: int
    column_width: float
    """In inches."""

    @property
    def limits(self) -> tuple[float, float]:
        return self.start - 0.5, self.stop - 0.5

    @property
    def columns(self) -> range:
        return range(self.start, self.stop)


class ColumnWidths(NamedTuple):
    """In inches."""

    least: float
    best: float
    most: float


class Wrapping:
    """What surrounds each row of columns: features and marks above it, and numbers below."""

    def __init__(self, layout: Layout, profile: Profile, features: Sequence[Box]) -> None:
        self.groups = by_group(profile)
        self._layout, self._sites = layout, next(iter(self.groups.values()))
        self._boxes = self._on_columns([*gene_boxes(profile.genes), *features])
        self._divergent = self._divergent_sites()
        layout.x_label = position_label(profile.numbering)
        if np.ptp(profile.column) >= len(self._sites):
            is_unbroken = np.ptp(self._sites.position) < len(self._sites)
            layout.x_label += " (insertions hidden)" if is_unbroken else " (some columns hidden)"

    def tracks(
        self, tracks_of: Callable[[Row], list[Track]], widths: ColumnWidths, *, may_be_long: bool
    ) -> list[Track]:
        """Return every row's tracks, wrapped as suits the room, or none if no wrapping fits.

        A figure that `may_be_long` runs over a page if it must, unless its height was asked for.
        """
        if (tracks := self._best_wrapping(tracks_of, widths)) or not may_be_long:
            return tracks
        self._layout.page_height = POSTER_HEIGHT
        return self._best_wrapping(tracks_of, widths)

    def _best_wrapping(
        self, tracks_of: Callable[[Row], list[Track]], widths: ColumnWidths
    ) -> list[Track]:
        layout, total = self._layout, len(self._sites)
        sample = Row(0, total, widths.best)
        # Two rows of them, since one upright label stands beside all the rows.
        layout.fit_left_margin(2 * [*self._above(sample), *tracks_of(sample)])
        layout.narrow_to(total * widths.most)
        most = int(layout.track_width / widths.least)
        # Rows end at round numbers, and the last is as full as that allows.
        even = (5 * math.ceil(total / rows / 5) for rows in range(1, total // 10 + 2))
        best: list[Track] = []
        best_score = 0.0
        for per_row in dict.fromkeys(min(x, total) for x in even):
            width = min(layout.track_width / per_row, 2 * widths.most)
            if per_row > most:
                continue
            rows = [Row(i, min(i + per_row, total), width) for i in range(0, total, per_row)]
            tracks = [track for row in rows for track in self._framed(row, tracks_of(row))]
            stretch = layout.stretch(tracks)
            if (score := min(width / widths.best, stretch)) > best_score:
                best, best_score = tracks, score
            if stretch <= width / widths.best:  # more rows could only be lower
                break
        return best

    def _framed(self, row: Row, own: list[Track]) -> list[Track]:
        tracks = [*self._above(row), *own]
        if row.start > 0:
            tracks[0] = dataclasses.replace(tracks[0], above=tracks[0].above + _BETWEEN_ROWS)
        numbered = partial(self._draw_numbered, tracks[-1].draw, row)
        tracks[-1] = dataclasses.replace(tracks[-1], draw=numbered, below=_NUMBERS)
        share = len(row.columns) * row.column_width / self._layout.track_width
        return [dataclasses.replace(track, width=share) for track in tracks]

    def _above(self, row: Row) -> list[Track]:
        inches = len(row.columns) * row.column_width
        tracks = [
            *box_track(self._boxes, row.limits, inches, names_above=True),
            *structure_track(self._sites, np.arange(float(len(self._sites))), row.limits),
        ]
        if len(self.groups) > 1:
            name = with_unit("Divergence", self._sites.base).replace(" ", "\n", 1)
            draw = partial(self._draw_divergence, row)
            tracks.append(
                Track(
                    0.26,
                    draw,
                    row.limits,
                    least_height=0.17,
                    above=0.1,
                    names=[name],
                    tick_width=0.22,
                )
            )
        return tracks

    def _on_columns(self, boxes: Sequence[Box]) -> list[Box]:
        """Move boxes from positions to the columns that are shown."""
        places = column_positions(self._sites.numbering, self._sites.column)
        is_known = ~np.isnan(self._sites.numbering.coordinates_of(self._sites.column - 1))
        # What goes on beyond the figure runs a column off its edge, so that no end is drawn.
        outer = places[[0, -1]] + np.sign(places[-1] - places[0]) * np.array([-1, 1])
        moved = []
        for box in boxes:
            parts = []
            for tail, tip in box.parts:
                inside = np.flatnonzero(is_known & ((places > tail) != (places > tip)))
                if len(inside):
                    runs_off = (outer > tail) != (outer > tip)
                    ends = inside[0] - 0.5 - runs_off[0], inside[-1] + 0.5 + runs_off[1]
                    is_rightwards = (tip > tail) != self._sites.numbering.counts_down
                    parts.append(ends if is_rightwards else ends[::-1])
            if parts:
                moved.append(box._replace(parts=parts))
        return moved

    def _divergent_sites(self) -> Bools:
        """Find the sites that tell groups apart best, and explain their mark in the legend."""
        if (divergence := self._sites.divergence) is None:
            return np.zeros(len(self._sites), bool)
        letters = np.array(
            [np.where(occupancy(x) < MIN_OCCUPANCY, "", x.consensus) for x in self.groups.values()]
        )
        differing = np.where((letters != letters[0]).any(axis=0), np.nan_to_num(divergence), 0)
        least = math.floor(100 * _DIVERGENT * differing.max()) / 100
        if least:
            label = f"Divergence ≥ {least:g}"
            self._layout.legend.append(
                Line2D([], [], color=INK, marker="v", ms=3, ls="", label=label)
            )
        return np.asarray(differing >= (least or np.inf))

    def shade_divergent(self, ax: Axes, row: Row) -> None:
        spans = [(x - 0.5, 1) for x in row.columns if self._divergent[x]]
        ax.broken_barh(
            spans, (0, 1), transform=ax.get_xaxis_transform(), color=_MARKED, lw=0, zorder=0
        )

    def _draw_divergence(self, row: Row, ax: Axes) -> None:
        assert self._sites.divergence is not None
        values, x = np.nan_to_num(self._sites.divergence), np.array(row.columns)
        top = math.ceil(10 * values.max() - 1e-9) / 10 or 1
        self.shade_divergent(ax, row)
        colours = np.where(self._divergent[x], INK, FAINT).tolist()
        ax.vlines(x, 0, values[x], colors=colours, lw=0.5 * 72 * row.column_width)
        marked = x[self._divergent[x]]
        above = ax.get_xaxis_transform() + ScaledTranslation(0, 0.04, ax.figure.dpi_scale_trans)
        tops = np.ones(len(marked))
        ax.plot(marked, tops, "v", color=INK, ms=3, mew=0, clip_on=False, transform=above)
        ax.set_ylim(0, top)
        ax.set_yticks([0, top], ["0", f"{top:g}"], size=LABEL)
        ax.spines[["left", "bottom"]].set_visible(True)

    def _draw_numbered(self, draw: Callable[[Axes], None], row: Row, ax: Axes) -> None:
        """Number round positions, and the row's first if there is room."""
        draw(ax)
        positions = self._sites.numbering.coordinates_of(self._sites.column - 1)
        widest = text_inches(f"{np.nanmax(positions, initial=0):,.0f}", LABEL)
        room = (widest + 0.06) / row.column_width
        steps = [1] if len(positions) <= 25 else []
        steps += [5, 10, 20, 50] if row.column_width > 0.11 else [10, 20, 50]
        step = next(x for x in steps if x >= room)
        known = [x for x in row.columns if not np.isnan(positions[x])]
        ticks: list[int] = []
        for x in [*(x for x in known if positions[x] % step == 0), *known[:1]]:
            if all(abs(x - tick) >= room for tick in ticks):
                ticks.append(x)
        ticks.sort()
        ax.set_xticks(ticks, [f"{positions[x]:,.0f}" for x in ticks], size=LABEL)
        ax.tick_params(axis="x", length=2, pad=1.5)


def score_axis(ax: Axes, top: float) -> None:
    """Give a low panel its axis, with as many round numbers as it has room for."""
    room = inches_of(ax)[1] / 0.16
    step = next((x for x in (0.5, 1, 2, 4) if top / x <= min(room, 4.5)), math.floor(top))
    ticks = np.arange(0, top + 1e-9, min(step, math.floor(10 * top) / 10) or top)
    ax.set_ylim(0, top)
    ax.set_yticks(ticks, [f"{tick:.3g}" for tick in ticks], size=LABEL)
    ax.spines[["left", "bottom"]].set_visible(True)
