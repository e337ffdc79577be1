"""What the figures that wrap an alignment's columns into rows have in common."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seqentropy.alignment.codons import Codons
from seqentropy.alignment.columns import Profile
from seqentropy.alignment.covariation import Covariation
from seqentropy.alignment.reference import Numbering
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, plural, require_choice
from seqentropy.plot.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PAGE_WIDTH,
    PINK,
    VERMILION,
    Page,
    literal,
    text_inches,
)

Scheme = dict[str, tuple[str, str]]
"""The name of each class of residues, with its letters and its colour."""

_SCHEMES: dict[str, Scheme] = {
    "chemistry": {
        "Hydrophobic": ("AVLIMC", "#444444"),
        "Aromatic": ("FWY", PINK),
        "Polar": ("STNQ", GREEN),
        "Basic": ("KRH", BLUE),
        "Acidic": ("DE", VERMILION),
        "Gly, Pro": ("GP", ORANGE),
    },
    "charge": {
        "Basic": ("KRH", BLUE),
        "Acidic": ("DE", VERMILION),
        "Neutral": ("ACFGILMNPQSTVWY", GREY),
    },
    "plain": {},
}
_BASES: Scheme = {"A": ("A", GREEN), "C": ("C", BLUE), "G": ("G", ORANGE), "T": ("T", VERMILION)}
_TOP, _BOTTOM, _RIGHT, _LABEL = 0.58, 0.2, 0.15, 0.16
_WIDEST_COLUMN = 0.4


def scheme_for(profile: Profile, scheme: str) -> Scheme:
    require_choice("scheme", scheme, _SCHEMES)
    if profile.alphabet != DNA or scheme == "plain":
        return _SCHEMES[scheme]
    return {as_written(profile, name): value for name, value in _BASES.items()}


def colour_of(letter: str | None, scheme: Scheme) -> str:
    return next(
        (colour for letters, colour in scheme.values() if letter and letter in letters), INK
    )


def as_written(profile: Profile, letter: str) -> str:
    return "U" if profile.rna and profile.alphabet == DNA and letter == "T" else letter


def position_label(numbering: Numbering) -> str:
    reference = numbering.reference
    return "Alignment column" if reference is None else f"Position in {literal(reference)}"


def title_of(result: Profile | Codons | Covariation) -> str:
    name = result.alignment[0] if isinstance(result, Profile) else result.name
    worth = f" ({result.effective_rows:,.1f} effective)" if result.effective_rows else ""
    return f"{literal(name, 40)}: {plural(result.rows, 'sequence')}{worth}"


@dataclass(frozen=True)
class Wrapping:
    """Rows of equally wide columns. All lengths are in inches."""

    figure: Figure
    rows: list[Profile]
    per_row: int
    left: float
    row_height: float

    @classmethod
    def of(cls, profile: Profile, per_row: int, left: float, row_height: float) -> "Wrapping":
        """Wrap at a multiple of ten, up to `per_row`, that leaves the last row well filled."""
        if not len(profile):
            raise InputError("There is no column to draw.")
        column = (PAGE_WIDTH - left - _RIGHT) / per_row
        even = 10 * math.ceil(len(profile) / math.ceil(len(profile) / per_row) / 10)
        per_row = min(even, len(profile))
        rows = [profile.take(slice(i, i + per_row)) for i in range(0, len(profile), per_row)]
        title = text_inches(title_of(profile), 9) + left + _RIGHT
        width = (
            PAGE_WIDTH if len(rows) > 1 else min(PAGE_WIDTH, left + 1.5 * column * per_row + _RIGHT)
        )
        figure = Page((max(width, title, 4.6), _TOP + len(rows) * row_height + _BOTTOM))
        return cls(figure, rows, per_row, left, row_height)

    def axes(self, row: int, below_top: float, height: float) -> Axes:
        width, total = self.figure.get_size_inches()
        bottom = total - _TOP - row * self.row_height - below_top - height
        filled = len(self.rows[row]) / self.per_row
        inches = self._row_width * filled
        ax = self.figure.add_axes(
            (self.left / width, bottom / total, inches / width, height / total)
        )
        ax.set_xlim(-0.5, len(self.rows[row]) - 0.5)
        return ax

    def number(self, ax: Axes, row: int) -> None:
        """Tick round positions, and a row's first if there is room."""
        own = self.rows[row]
        positions = own.numbering.coordinates[own.column - 1]
        every = (
            1
            if self.per_row <= 12 and np.nanmax(positions, initial=0) < 1000
            else 5
            if self.per_row <= 50
            else 10
        )
        ticks = np.flatnonzero(positions % every == 0).tolist()
        known = np.flatnonzero(~np.isnan(positions)).tolist()
        if known and (not ticks or ticks[0] - known[0] > every * 0.6):
            ticks.insert(0, known[0])
        ax.set_xticks(ticks, [f"{positions[tick]:,.0f}" for tick in ticks])

    def finish(self, y_label: str, scheme: Scheme, extras: Sequence[Artist] = ()) -> Figure:
        """Add what all rows share: the title, the legend and the axes' names."""
        figure, first = self.figure, self.rows[0]
        width, height = figure.get_size_inches()

        def write(x: float, y: float, text: str, **style: Any) -> None:
            figure.text(x / width, y / height, text, **style)

        write(self.left, height - 0.08, title_of(first), size=9, va="top")
        swatches = [Patch(color=colour, label=name, lw=0) for name, (_, colour) in scheme.items()]
        if handles := [*swatches, *extras]:
            columns = len(handles) if width > 6.8 or len(swatches) < 5 else 4
            legend = figure.legend(
                handles=handles,
                loc="upper left",
                ncols=columns,
                handlelength=0.9,
                labelspacing=0.2,
                borderpad=0,
                borderaxespad=0,
            )
            legend.set_bbox_to_anchor((self.left / width, 1 - 0.27 / height))
        x_label = position_label(first.numbering)
        middle = max(self.left + self._row_width / 2, text_inches(x_label, 8) / 2 + 0.1)
        write(middle, 0.1, x_label, ha="center")
        centre = height - _TOP - (len(self.rows) * self.row_height - 0.35) / 2
        write(_LABEL, centre, y_label, rotation=90, ha="center", va="center")
        return figure

    @property
    def _row_width(self) -> float:
        return min(self.figure.get_figwidth() - self.left - _RIGHT, _WIDEST_COLUMN * self.per_row)
