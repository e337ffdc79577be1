"""What each column is called: by the reference's positions, by a gene's codons, or by number."""

import functools
import re
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, Floats, Ints, Texts
from seqentropy.alignment._labels import site_labels
from seqentropy.alignment.ids import SPAN, first_word
from seqentropy.alignment.rows import Alignment
from seqentropy.alphabet import GAPS, bytes_of
from seqentropy.errors import InputError, OptionError, warn

Range = str | tuple[int, int]
"""First and last position, as "20-80" or (20, 80)."""


@dataclass(frozen=True, eq=False)
class Numbering:
    """The positions of an alignment's columns. Methods take columns as indexes from 0."""

    width: int
    reference: str | None = None
    position: Floats | None = None
    """NaN where the reference has a gap. `None` if positions are the columns' own numbers."""
    letters: Bytes | None = None
    """The reference's row."""
    gene: str | None = None
    """The gene whose codons the columns are."""

    @classmethod
    def by(cls, row: Alignment, row_id: str) -> "Numbering":
        """Number by an alignment's first row, from the start that its name gives, else from 1."""
        letters = written = row.letters[0]
        if row.unaligned is not None:
            written = np.frombuffer(row.unaligned[0].replace(".", "").encode(), np.uint8)
        if not _is_letter(letters).any():
            raise InputError(f"the reference '{row_id}' holds only gaps.", file=row.source)
        is_letter = _is_letter(written)
        length = int(is_letter.sum())
        spanned = SPAN.fullmatch(first_word(row_id))
        first, last = (int(spanned[2]), int(spanned[3])) if spanned else (1, length)
        if abs(last - first) + 1 != length:
            doubt = f"'{row_id}' holds {length:,} letters, not what its name says. Check positions."
            warn(doubt, file=row.source)
        if first == 1 and length == len(written) == row.width:
            return cls(row.width, row_id, None, letters)
        steps = np.where(is_letter, np.cumsum(is_letter) - 1, np.nan)
        if row.unaligned is not None:
            steps = steps[~np.strings.islower(written.view("S1"))]
        return cls(row.width, row_id, first + (steps if last >= first else -steps), letters)

    @functools.cached_property
    def coordinates(self) -> Floats:
        """`coordinates_of` every column."""
        return self.coordinates_of(np.arange(self.width))

    def coordinates_of(self, columns: Ints) -> Floats:
        """Return what a user's positions mean: the reference's, or else column numbers."""
        return np.asarray(columns + 1.0) if self.position is None else self.position[columns]

    def positions_of(self, columns: Ints) -> Floats:
        """Return the `position` of a table, which has no value without a reference or a gene."""
        if self.reference is None and self.gene is None:
            return np.full(len(columns), np.nan)
        return self.coordinates_of(columns)

    def labels(self, columns: Ints | None = None) -> Texts:
        """Name columns, by default all, with ``41+2`` for the second inserted after 41."""
        columns = np.arange(self.width) if columns is None else columns
        if self.position is None:
            return site_labels(np.add(columns, 1), np.zeros(len(columns), np.int64))
        known, positions = self._anchors
        anchor = np.searchsorted(known, columns, side="right") - 1
        return site_labels(positions[anchor], columns - known[anchor])

    @functools.cached_property
    def _anchors(self) -> tuple[Ints, Ints]:
        """The columns that have a position, and those positions.

        Insertions at the very start follow an imagined position before the first.
        """
        known = np.flatnonzero(~np.isnan(self.coordinates))
        before_first = self.ends[0] + (1 if self.counts_down else -1)
        return np.append(-1, known), np.append(before_first, self.coordinates[known]).astype(
            np.int64
        )

    def columns_in(self, wanted: Range | None) -> range:
        """Return the columns from one position to another, with those inserted between them."""
        if wanted is None:
            return range(self.width)
        low, high = parse_range(wanted)
        if self.position is None:
            columns = range(max(low - 1, 0), min(high, self.width))
        else:
            inside = np.flatnonzero((low <= self.position) & (self.position <= high))
            columns = range(inside[0], inside[-1] + 1) if inside.size else range(0)
        if not columns:
            raise InputError(f"the range {low}-{high} lies outside {self.extent}.")
        return columns

    def interval_of(self, columns: range) -> tuple[int, int]:
        """Return the positions that some columns span, as a start and an end of BED."""
        if self.position is None:
            return columns.start, columns.stop
        positions = self.position[columns.start : columns.stop]
        return int(np.nanmin(positions)) - 1, int(np.nanmax(positions))

    def columns_at(self, positions: Ints) -> Ints:
        """Return the column of each position, all of which lie between the `ends`."""
        if self.position is None:
            return positions - 1
        order = np.argsort(self.position)
        columns = order[np.searchsorted(self.position[order], positions)]
        if (self.position[columns] != positions).any():
            raise InputError("some letters of the reference are insertions, and have no column.")
        return np.asarray(columns)

    @functools.cached_property
    def ends(self) -> tuple[int, int]:
        """The leftmost and the rightmost position."""
        if self.position is None:
            return 1, self.width
        known = self.position[~np.isnan(self.position)]
        return int(known[0]), int(known[-1])

    @property
    def counts_down(self) -> bool:
        return self.ends[0] > self.ends[1]

    @property
    def extent(self) -> str:
        """The positions, in words."""
        if self.gene is not None:
            return f"the codons 1-{self.width} of '{self.gene}'"
        if self.reference is None:
            return f"the alignment's columns 1-{self.width}"
        return f"the positions {min(self.ends)}-{max(self.ends)} of '{self.reference}'"


def parse_range(wanted: Range) -> tuple[int, int]:
    """Return the lower and the higher end.

    >>> parse_range("1,020-1,080")
    (1020, 1080)
    """
    typed = wanted if isinstance(wanted, str) else "-".join(map(str, wanted))
    if not (ends := re.fullmatch(r"(\d+)[-–](\d+)", re.sub(r"[,\s]", "", typed))):
        raise OptionError(f"`range` must be a first and last position, like 20-80, not {wanted!r}.")
    low, high = sorted(map(int, ends.groups()))
    return low, high


def _is_letter(letters: Bytes) -> Bools:
    return np.isin(letters, bytes_of(GAPS), invert=True, kind="table")
