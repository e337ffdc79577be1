"""What masking gives: the regions, the masked records, and how much of each was masked."""

import dataclasses
import functools
import string
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Floats, Ints, Texts, divide_or_nan
from seqentropy.alphabet import DNA, PROTEIN
from seqentropy.complexity._spans import translated
from seqentropy.complexity.methods import Method
from seqentropy.errors import OptionError, warn
from seqentropy.results import TABLE_FORMATS, Columns, Result
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.record_selection import SelectedRecords
from seqentropy.sequence.records import RECORD_FORMATS
from seqentropy.sequence.window_layout import window_options
from seqentropy.sequence.window_table import Windows
from seqentropy.sequence.windows import window_blocks

_LOWER_CASE = frozenset(string.ascii_lowercase)
_SOFT = bytes(range(256)).lower()
_HARD = {
    x.name: bytes.maketrans(string.ascii_letters.encode(), x.unknown.encode() * 52)
    for x in (DNA, PROTEIN)
}


def masked_letters(batch: Batch, regions: Ints, hard: bool) -> Bytes:
    """Return a copy of the letters, masked in `regions`: rows of record, start and end."""
    if not (hard or _LOWER_CASE.isdisjoint(batch.seen)):
        advice = "it stays, and cannot be told from the new mask. Use `hard=True`, or write BED."
        warn(f"there is lower case already: {advice}", file=batch.source)
    table = _HARD[batch.alphabet.name] if hard else _SOFT
    return translated(batch.letters, batch.offsets, regions, table)


@dataclass(frozen=True, eq=False, repr=False)
class LowComplexity(Result):
    """A row for each region of low complexity, in its record's positions as in BED."""

    columns = ("id", "start", "end")
    formats = (*TABLE_FORMATS, "bed")

    id: Texts
    start: Ints
    end: Ints

    def intervals(self) -> Columns:
        """Return the columns of a BED file.

        Returns
        -------
        dict
            `id`, `start` and `end`.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.low_complexity(["TTTTTTTT"]).intervals()["end"]
        array([8])
        """
        return self.to_dict()


@dataclass(frozen=True, eq=False, repr=False)
class MaskSummary(Result):
    """A row for each record: how many of its letters are `masked`, in how many `regions`."""

    columns = ("id", "length", "masked", "share", "regions")

    id: Texts
    length: Ints
    masked: Ints
    share: Floats
    regions: Ints


@dataclass(frozen=True, eq=False, repr=False)
class MaskedRecords:
    """A block of `stream_mask`, which `write` turns into masked records or into BED."""

    formats = (*RECORD_FORMATS, "bed")

    _selection: SelectedRecords
    _method: Method
    _found: Ints
    """Rows of record, start and end."""
    hard: bool

    def __repr__(self) -> str:
        return f"<MaskedRecords: {len(self.lengths):,} records, {len(self._found):,} regions>"

    @property
    def method(self) -> str:
        """The name of the method that was used."""
        return self._method.name

    @property
    def alphabet(self) -> str:
        """Either "dna" or "protein"."""
        return self._selection.batch.alphabet.name

    @property
    def lengths(self) -> Ints:
        """The length of each record."""
        return self._selection.batch.lengths

    @property
    def region_lengths(self) -> Ints:
        """The length of each region of low complexity."""
        return self._found[:, 2] - self._found[:, 1]

    @functools.cached_property
    def regions(self) -> LowComplexity:
        """The regions of low complexity."""
        (record, start, end), places = self._found.T, self._selection.locations()
        origin = places.start[record]
        return LowComplexity(places.chrom[record], origin + start, origin + end)

    @property
    def summary(self) -> MaskSummary:
        """How much of each record is masked."""
        record, lengths = self._found[:, 0], self.lengths
        masked = np.bincount(record, self.region_lengths, len(lengths)).astype(np.int64)
        regions = np.bincount(record, minlength=len(lengths))
        ids = self._selection.batch.ids
        return MaskSummary(ids, lengths, masked, divide_or_nan(masked, lengths), regions)

    def intervals(self) -> Columns:
        """Return the regions as the columns of a BED file.

        Returns
        -------
        dict
            `id`, `start` and `end`.

        Examples
        --------
        >>> import seqentropy as se
        >>> next(se.stream_mask(["TTTTTTTT"])).intervals()["end"]
        array([8])
        """
        if self.hard:
            raise OptionError("BED lists regions and masks no letters, so `hard` would do nothing.")
        return self.regions.intervals()

    def to_batch(self) -> Batch:
        """Return the masked records in the packed form that `write` and the measures take.

        Returns
        -------
        Batch

        Examples
        --------
        >>> import seqentropy as se
        >>> next(se.stream_mask(["TTTTTTTT"])).to_batch().letters.tobytes()
        b'tttttttt'
        """
        batch = self._selection.batch
        letters = masked_letters(batch, self._found, self.hard)
        added = {batch.alphabet.unknown} if self.hard else set(map(str.lower, batch.seen))
        seen = batch.seen | added if len(self._found) else batch.seen
        return dataclasses.replace(batch, letters=letters, seen=seen, raw=None)

    def _windows(self) -> Iterator[Windows]:
        """Yield the entropy of the unmasked letters in the method's own windows, for a figure."""
        alphabet = self._selection.batch.alphabet
        options = window_options(alphabet, self._method.window, None, self._method.k, False, 2)
        return window_blocks(self._selection, options, 1)

    def _regions_of(self, record: int) -> LowComplexity:
        return self.regions.take(self._found[:, 0] == record)
