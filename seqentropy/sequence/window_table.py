"""The result of `window_entropy`."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import (
    Floats,
    Ints,
    Texts,
    concatenated_ranges,
    constant_column,
    offsets_of,
)
from seqentropy.errors import InputError
from seqentropy.measures.units import nats_per_unit
from seqentropy.results import TABLE_FORMATS, Result, Track
from seqentropy.sequence.kmers import normalized
from seqentropy.sequence.regions import first_occurrences
from seqentropy.sequence.window_layout import Runs, WindowOptions


@dataclass(frozen=True, eq=False, repr=False)
class Windows(Result):
    """A row for each window. Coordinates are the record's, 0-based and half-open.

    Filling memory costs more than the arithmetic, so all but `entropy` wait for their first use.
    """

    columns = ("id", "start", "end", "counted", "entropy", "normalized", "region")
    formats = (*TABLE_FORMATS, "bedgraph", "bigwig")

    entropy: Floats
    """NaN where under half of the window's k-mers count."""
    skipped: NDArray[np.int32]
    """The k-mers that hold a non-residue. These are mostly zeros, which take no memory."""
    _runs: Runs | Callable[[], Runs]
    options: WindowOptions
    """The `alphabet`, `window`, `step`, `k`, `partial` and `base` that were used."""

    def __len__(self) -> int:
        return len(self.entropy)

    @functools.cached_property
    def runs(self) -> Runs:
        """The windows' places, as runs at even steps."""
        return self._runs if isinstance(self._runs, Runs) else self._runs()

    @functools.cached_property
    def id(self) -> Texts:
        """The record's id."""
        return self._texts(self.runs.id)

    @functools.cached_property
    def start(self) -> Ints:
        """The first position, counted from 0."""
        return concatenated_ranges(self.runs.first, self.runs.repeats, self.options.step)

    @functools.cached_property
    def end(self) -> Ints:
        """The position after the last."""
        return np.asarray(self.start + self._each(self.runs.width))

    @functools.cached_property
    def counted(self) -> NDArray[np.int32]:
        """The k-mers that hold only residues."""
        kmers = np.maximum(self.runs.width - self.options.k + 1, 0).astype(np.int32)
        return np.asarray(self._each(kmers) - self.skipped)

    @functools.cached_property
    def normalized(self) -> Floats:
        """The entropy over the most that `counted` k-mers could reach."""
        nats = self.entropy * nats_per_unit(self.options.base)
        possible = self.options.alphabet.size**self.options.k
        return normalized(nats, self.counted.astype(np.int64), possible)

    @functools.cached_property
    def region(self) -> Texts | None:
        """With regions, each one's name, or else ID:FIRST-LAST."""
        return None if self.runs.region is None else self._texts(self.runs.region)

    @property
    def lengths(self) -> Ints:
        """The length of each record or region whose first window is here."""
        return np.compress(self.runs.first == self.runs.start, self.runs.end - self.runs.start)

    @property
    def in_order(self) -> bool:
        """Whether the rows are known to be in the order that a track needs."""
        return self.runs.in_order

    def take(self, rows: NDArray[Any] | slice) -> Self:
        chosen = (
            np.arange(*rows.indices(len(self)))
            if isinstance(rows, slice)
            else np.arange(len(self))[rows]
        )
        bounds = offsets_of(self.runs.repeats)
        run = np.searchsorted(bounds, chosen, side="right") - 1
        runs = self.runs.take(run)
        runs = dataclasses.replace(
            runs,
            first=runs.first + (chosen - bounds[run]) * self.options.step,
            repeats=np.ones_like(chosen),
            begins_record=first_occurrences(runs.id),
            in_order=False,
        )
        return type(self)(self.entropy[chosen], self.skipped[chosen], runs, self.options)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        first, *others = blocks = list(parts)
        if not others:
            return first
        if len({(x.options, x.runs.region is None) for x in blocks}) > 1:
            raise InputError("Windows with different alphabets or settings cannot share a table.")
        runs = Runs.joined(block.runs for block in blocks)
        return cls(
            np.concatenate([block.entropy for block in blocks]),
            np.concatenate([block.skipped for block in blocks]),
            dataclasses.replace(runs, in_order=all(block.in_order for block in blocks)),
            first.options,
        )

    def track(self) -> Track:
        """Return the windows as a genome browser's intervals, which may not overlap.

        Returns
        -------
        Track
            A value covers the `step` letters at its window's middle, or all of a window that has
            no neighbour to overlap.

        Examples
        --------
        >>> import seqentropy as se
        >>> track = se.window_entropy("ACGTAAAA", window=4, step=2).track()
        >>> track.start, track.end
        (array([1, 3, 5]), array([3, 5, 7]))
        """
        window, step, runs = self.options.window, self.options.step, self.runs
        names = runs.id[runs.begins_record]
        lengths = dict(zip(names, runs.record_length[runs.begins_record].tolist(), strict=True))
        if len(lengths) < len(names):
            raise InputError(
                f"two records are named '{names[~first_occurrences(names)][0]}', "
                "which a track cannot show. Rename one, or write a table."
            )
        if step >= window:
            return Track(self.id, self.start, self.end, self.entropy, lengths)
        is_short = runs.end - runs.start < window
        middles = runs.first + ~is_short * ((window - step) // 2)
        start = concatenated_ranges(middles, runs.repeats, step)
        end = start + self._each(np.where(is_short, runs.width, step))
        np.minimum(end, self._each(runs.end), out=end)
        return Track(self.id, start, end, self.entropy, lengths)

    def _each(self, values: NDArray[Any]) -> NDArray[Any]:
        """Give every window its run's value."""
        return np.repeat(values, self.runs.repeats)

    def _texts(self, texts: Texts) -> Texts:
        return constant_column(texts[0], len(self)) if len(texts) == 1 else self._each(texts)
