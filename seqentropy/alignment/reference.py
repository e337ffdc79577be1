"""Numbering an alignment's columns by one of its rows."""

import math
import re
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Floats, Ints, Texts, constant_column, text_array
from seqentropy.alignment.rows import Alignment
from seqentropy.alphabet import GAPS, Alphabet, bytes_of
from seqentropy.errors import InputError, OptionError, warn

Range = str | tuple[int, int]
"""First and last position, as "20-80" or (20, 80)."""

_SPAN = re.compile(r"(.+)/(\d{1,15})-(\d{1,15})")


def name_of(row_id: str) -> str:
    """Leave off the ``/start-end`` that says which part of a sequence a row holds."""
    return spanned[1] if (spanned := _SPAN.fullmatch(row_id)) else row_id


@dataclass(frozen=True, eq=False)
class Numbering:
    """What each column is called: by the reference row if there is one, else by its number."""

    width: int
    reference: str | None = None
    position: Floats | None = None
    """NaN where the reference has a gap."""
    letters: Bytes | None = None

    @classmethod
    def by(cls, row: Alignment, row_id: str) -> "Numbering":
        """Number by an alignment's first row."""
        letters = row.letters[0]
        written = letters if row.unaligned is None else _bytes(row.unaligned[0].replace(".", ""))
        is_letter = ~np.isin(written, bytes_of(GAPS))
        length = int(is_letter.sum())
        if np.isin(letters, bytes_of(GAPS)).all():
            raise InputError(f"the reference '{row_id}' holds only gaps.", file=row.source)
        spanned = _SPAN.fullmatch(row_id)
        first, last = (int(spanned[2]), int(spanned[3])) if spanned else (1, length)
        if abs(last - first) + 1 != length:
            doubt = f"'{row_id}' holds {length:,} letters, not what its name says. Check positions."
            warn(doubt, file=row.source)
        steps = np.where(is_letter, np.cumsum(is_letter) - 1, np.nan)
        if row.unaligned is not None:
            steps = steps[~np.strings.islower(written.view("S1"))]
        return cls(row.width, row_id, first + (steps if last >= first else -steps), letters)

    @property
    def positions(self) -> Floats:
        """The `position` column of a table, which has no values without a reference."""
        return np.full(self.width, np.nan) if self.position is None else self.position

    @property
    def coordinates(self) -> Floats:
        """What a user's positions mean: the reference's, or else column numbers."""
        return np.arange(1.0, self.width + 1) if self.position is None else self.position

    def residues(self, alphabet: Alphabet) -> Texts:
        return (
            constant_column(None, self.width)
            if self.letters is None
            else alphabet.spell(self.letters)
        )

    def labels(self) -> Texts:
        """Name every column, with ``41+2`` for the second one inserted after position 41."""
        last, inserted, names = self.ends[0] + (1 if self.counts_down else -1), 0, []
        for value in self.coordinates.tolist():
            last, inserted = (last, inserted + 1) if math.isnan(value) else (int(value), 0)
            names.append(f"{last}+{inserted}" if inserted else str(last))
        return text_array(names)

    def columns_in(self, wanted: Range | None) -> Ints:
        """Return the columns from one position to another, with those inserted between them."""
        if wanted is None:
            return np.arange(self.width)
        low, high = parse_range(wanted)
        inside = np.flatnonzero((low <= self.coordinates) & (self.coordinates <= high))
        if not inside.size:
            raise InputError(f"range {low}-{high} lies outside {self.extent}.")
        return np.arange(inside[0], inside[-1] + 1)

    def columns_at(self, positions: Ints) -> Ints:
        """Return the column of each position, all of which lie between the `ends`."""
        order = np.argsort(self.coordinates)
        columns = order[np.searchsorted(self.coordinates[order], positions)]
        if (self.coordinates[columns] != positions).any():
            raise InputError("some letters of the reference are insertions, and have no column.")
        return np.asarray(columns)

    @property
    def ends(self) -> tuple[int, int]:
        """The leftmost and the rightmost position."""
        known = self.coordinates[~np.isnan(self.coordinates)]
        return int(known[0]), int(known[-1])

    @property
    def counts_down(self) -> bool:
        return self.ends[0] > self.ends[1]

    @property
    def extent(self) -> str:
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
        raise OptionError(f"range must be a first and a last position, like 20-80, not {wanted!r}.")
    low, high = sorted(map(int, ends.groups()))
    return low, high


def unversioned(accession: str) -> str:
    return re.sub(r"(?<=\d)\.\d+$", "", accession)


def _bytes(text: str) -> Bytes:
    return np.frombuffer(text.encode(), np.uint8)
