"""The bars, letters and occupancy of the conservation figure."""

from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from seqentropy.alignment.ids import name_of
from seqentropy.alignment.profile import Profile
from seqentropy.alphabet import GAPS
from seqentropy.plot.captions import group_label
from seqentropy.plot.layout import Track
from seqentropy.plot.residues import Letter, Letters, Scheme
from seqentropy.plot.sites import (
    MIN_OCCUPANCY,
    column_widths,
    highest_score,
    occupancy,
    pooled_residues,
    row_counts,
)
from seqentropy.plot.style import (
    FAINT,
    GREY,
    INK,
    LABEL,
    PALE,
    SMALL,
    SMALLEST,
    score_label,
    shortened,
)
from seqentropy.plot.wrapping import Row, Wrapping, score_axis

_LINE = 0.108
_OCCUPIED, _MISSING = "#B4BDC4", "#EDE3C7"


def marks_legend(profile: Profile, score: str) -> list[Patch | Line2D]:
    marks: list[Patch | Line2D] = []
    if profile.missing.any():
        marks.append(Patch(color=_MISSING, label="Missing", lw=0))
    if np.isnan(getattr(profile, score)).any():
        marks.append(Line2D([], [], color=GREY, marker="x", ms=3, mew=0.6, ls="", label="No value"))
    return marks


class ConservationTracks:
    """Makes the tracks of each row of columns."""

    def __init__(
        self, profile: Profile, score: str, scheme: Scheme, wrapping: Wrapping, name_width: float
    ) -> None:
        self._profile, self._score, self._scheme = profile, score, scheme
        self._wrapping, self._name_width = wrapping, name_width
        self._groups = list(wrapping.groups.values())
        self._top = highest_score(profile, score)
        self._sequences = self._chosen_sequences()
        self._names = [shortened(name_of(x), name_width, LABEL) for x, _ in self._sequences]
        # Rows are coloured by the whole alignment, whatever its groups.
        residues = pooled_residues(self._groups, slice(None))
        is_gappy = np.mean([occupancy(group) for group in self._groups], axis=0) < MIN_OCCUPANCY
        self._consensus = np.where(
            is_gappy, "", np.array(list(profile.symbols))[residues.argmax(axis=1)]
        )
        conserved = np.nan_to_num([group.conservation for group in self._groups]).mean(axis=0)
        self._strength = 0.14 + 0.44 * conserved**2

    def tracks(self, row: Row) -> list[Track]:
        label, tracks = score_label(self._score, self._profile.base), []
        for name, group in self._wrapping.groups.items():
            draw = partial(self._draw_bars, group, row)
            bars = Track(0.6, draw, row.limits, least_height=0.22, above=0.08, tick_width=0.22)
            consensus = Track(_LINE, partial(self._draw_consensus, group, row), row.limits)
            if sizes := self._profile.group_rows:
                names = [group_label(name, sizes[name], self._name_width - 0.2)]
                tracks += [replace(bars, height=0.38, names=names, y_label=label), consensus]
            else:
                names = [label.replace(" (", "\n(")]
                tracks += [replace(bars, names=names), replace(consensus, names=["Consensus"])]
        if self._names:
            draw = partial(self._draw_sequences, row)
            tracks.append(
                Track(_LINE * len(self._names), draw, row.limits, above=0.01, names=self._names)
            )
        draw = partial(self._draw_occupancy, row)
        return [*tracks, Track(0.085, draw, row.limits, names=["Occupancy"])]

    def _chosen_sequences(self) -> list[tuple[str, str]]:
        """Return the name and the letters of the reference and of each row that is shown."""
        sites, shown = self._groups[0], self._profile.info.first_rows
        sequences = []
        if shown is not None:
            letters = (bytes(x).decode().upper() for x in shown.letters[:, sites.column - 1])
            sequences = list(zip(shown.ids, letters, strict=True))
        if (reference := sites.numbering.reference) and reference not in dict(sequences):
            sequences.insert(0, (reference, "".join(x or "-" for x in sites.residue)))
        return sequences

    def _draw_bars(self, group: Profile, row: Row, ax: Axes) -> None:
        x = np.array(row.columns)
        heights, filled = getattr(group, self._score)[x], occupancy(group)[x]
        widths = 0.86 * np.maximum(column_widths(group)[x], 0.08)
        bars = zip(x, widths, np.nan_to_num(heights), strict=True)
        outlines = [_rectangle(middle, width, 0, height) for middle, width, height in bars]
        colours = np.where(
            filled < MIN_OCCUPANCY, FAINT, [self._scheme.colour(x) for x in group.consensus[x]]
        )
        ax.add_collection(PolyCollection(outlines, fc=colours.tolist(), lw=0), autolim=False)
        unscored = x[np.isnan(heights)]
        ax.plot(unscored, np.full(len(unscored), 0.1 * self._top), "x", color=GREY, ms=2.2, mew=0.5)
        self._wrapping.shade_divergent(ax, row)
        score_axis(ax, self._top)
        ax.set_axisbelow(True)
        ax.grid(axis="y", color=PALE, linewidth=0.4)

    def _draw_consensus(self, group: Profile, row: Row, ax: Axes) -> None:
        """A column that is mostly empty gets a dot, since a few rows make no consensus."""
        is_gappy = occupancy(group) < MIN_OCCUPANCY
        letters = (
            Letter(x, 0.5, "·", GREY) if is_gappy[x] else Letter(x, 0.5, group.consensus[x], INK)
            for x in row.columns
        )
        self._wrapping.shade_divergent(ax, row)
        Letters(ax, letters, _points(row), bold=True)
        ax.set_ylim(0, 1)

    def _draw_sequences(self, row: Row, ax: Axes) -> None:
        """Colour the residues that are of the consensus' class, the more so the more conserved."""
        cells, colours, letters = [], [], []
        is_coloured = self._profile.info.first_rows is not None
        for y, (_, sequence) in enumerate(self._sequences):
            for x in row.columns:
                letter = sequence[x]
                letters.append(
                    Letter(x, y, "–", FAINT) if letter in GAPS else Letter(x, y, letter, INK)
                )
                if is_coloured and self._scheme.are_alike(letter, self._consensus[x]):
                    cells.append(_rectangle(x, 1, y - 0.5, y + 0.5))
                    colours.append(self._tint(letter, x))
        ax.add_collection(PolyCollection(cells, fc=colours, lw=0, antialiased=False), autolim=False)
        Letters(ax, letters, _points(row))
        ax.set_ylim(len(self._sequences) - 0.5, -0.5)

    def _tint(self, letter: str, x: int) -> tuple[float, ...]:
        """Mix with white rather than be transparent, which some journals refuse."""
        return tuple(
            1 - self._strength[x] * (1 - part) for part in to_rgb(self._scheme.colour(letter))
        )

    def _draw_occupancy(self, row: Row, ax: Axes) -> None:
        """Residues rise from below, and missing data hangs from above. What is left is gaps."""
        shown = slice(row.start, row.stop)
        rows = sum(row_counts(group)[shown] for group in self._groups)
        counted = sum(group.counted[shown] for group in self._groups) / rows
        missing = sum(group.missing[shown] for group in self._groups) / rows
        edges = np.arange(row.start, row.stop + 1) - 0.5
        ax.stairs(counted, edges, fill=True, color=_OCCUPIED, linewidth=0)
        ax.stairs(1 - missing, edges, baseline=1, fill=True, color=_MISSING, linewidth=0)
        ax.set_ylim(0, 1)
        ax.spines[:].set(visible=True, color=GREY, linewidth=0.4)


def _points(row: Row) -> float:
    """Return the size of type that fills a column."""
    return float(np.clip(round(100 * row.column_width, 1), SMALLEST, SMALL))


def _rectangle(middle: float, width: float, bottom: float, top: float) -> list[tuple[float, float]]:
    left, right = middle - width / 2, middle + width / 2
    return [(left, bottom), (left, top), (right, top), (right, bottom)]
