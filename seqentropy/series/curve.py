"""The tables that multiscale entropy gives."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts
from seqentropy.errors import InputError
from seqentropy.measures.units import Base, unit_name
from seqentropy.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class ComplexityIndices(Result):
    """A row for each curve. Its `complexity_index` is the sum of its values over the scales."""

    columns = ("series", "points", "complexity_index", "file", "epoch", "start", "group")

    series: Texts
    points: Ints
    complexity_index: Floats
    file: Texts
    epoch: Ints | None
    start: Ints | None
    group: Texts | None


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Result):
    """A row for each scale of one series, or of several series or epochs, one under another."""

    columns = (
        *("series", "scale", "points", "entropy", "pairs_m", "pairs_next", "tolerance", "file"),
        *("shuffled_mean", "shuffled_sd", "epoch", "start", "group"),
    )

    series: Texts
    scale: Ints
    points: Ints
    entropy: Floats
    pairs_m: Ints | Floats
    """Sample entropy's pairs that match at length m. NaN for other measures."""
    pairs_next: Ints | Floats
    tolerance: Floats
    """In the series' own units."""
    file: Texts
    shuffled_mean: Floats | None
    shuffled_sd: Floats | None
    epoch: Ints | None
    """Counted from 1."""
    start: Ints | None
    """The place of the epoch's first point in the whole series, counted from 0."""
    group: Texts | None

    length: Ints
    """The points at scale 1."""
    rate: Floats
    """Samples a second, or NaN if that is not known."""
    measure: str
    method: str
    base: Base
    normalized: bool
    invalid_points: int
    """The number of values that `valid` dropped, in all series."""
    incomplete_epochs: int
    """The number of series whose last points were left out, since they fill no epoch."""

    @property
    def unit(self) -> str:
        """The name of the entropies' unit."""
        return "normalized" if self.normalized else unit_name(self.base)

    @property
    def complexity_index(self) -> float:
        """The sum of a single curve, which is finite only if all its values are."""
        if len(self._curve_starts()) > 1:
            raise InputError("These are several curves. summary() gives the index of each.")
        return float(self.entropy.sum())

    def summary(self) -> ComplexityIndices:
        """Return the complexity index of each curve.

        Returns
        -------
        ComplexityIndices
            The table that ``mse --summary`` writes.

        Examples
        --------
        >>> import seqentropy as se
        >>> noise = se.read_table("data/synthetic_noise.tsv.gz")
        >>> se.multiscale_entropy(noise).summary().complexity_index.round()
        array([29., 37.])
        """
        rows = self._curve_starts()
        first = self.take(rows)
        indices = np.add.reduceat(self.entropy, rows)
        return ComplexityIndices(
            first.series, first.length, indices, first.file, first.epoch, first.start, first.group
        )

    def split(self) -> list[Self]:
        """Return each curve on its own.

        Returns
        -------
        list of Curve

        Examples
        --------
        >>> import seqentropy as se
        >>> curves = se.multiscale_entropy({"a": [1, 2] * 9, "b": [1, 2, 3] * 6}, scales=1)
        >>> [curve.series[0] for curve in curves.split()]
        ['a', 'b']
        """
        edges = [*self._curve_starts().tolist(), len(self)]
        return [self.take(rows) for rows in map(slice, edges, edges[1:])]

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        """Put curves one under another.

        Parameters
        ----------
        parts
            Curves of one measure. If only some have shuffles, the others get NaN for them.

        Returns
        -------
        Curve

        Examples
        --------
        >>> import seqentropy as se
        >>> len(Curve.joined([se.multiscale_entropy([1, 2] * 9, scales=1)] * 3))
        3
        """
        curves = list(parts)
        if len({(x.measure, x.unit, x.epoch is None, x.group is None) for x in curves}) != 1:
            raise InputError(
                "Give at least one curve, all of one measure and one unit, "
                "and either all or none with epochs or groups."
            )
        if any(curve.shuffled_mean is not None for curve in curves):
            for index, curve in enumerate(curves):
                if curve.shuffled_mean is None:
                    none = np.full(len(curve), np.nan)
                    curves[index] = dataclasses.replace(curve, shuffled_mean=none, shuffled_sd=none)
        return dataclasses.replace(
            super().joined(curves),
            invalid_points=sum(curve.invalid_points for curve in curves),
            incomplete_epochs=sum(curve.incomplete_epochs for curve in curves),
        )

    def _curve_starts(self) -> Ints:
        """A curve ends where the scales start again, or another series begins."""
        is_first = np.ones(len(self), bool)
        is_first[1:] = self.scale[1:] <= self.scale[:-1]
        for column in (self.series, self.file, self.epoch):
            if column is not None:
                is_first[1:] |= column[1:] != column[:-1]
        return np.flatnonzero(is_first)
