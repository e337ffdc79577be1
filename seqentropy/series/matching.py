"""Counting the templates that lie within a tolerance of each other, far below all-pairs cost.

Values become ranks, so that a template is a point and its neighbourhood a box of whole numbers.
Templates that behave alike are merged, and the rest are counted a block at a time with bit sets.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, pattern_numbers
from seqentropy._support.threads import thread_map
from seqentropy.series._matching import count_inside, reaches

_BLOCK = 2048
_BOXES_AT_ONCE = 1 << 18


def count_pairs(
    values: Floats, m: int, delay: int, tolerance: float, threads: int | None
) -> tuple[int, int]:
    """Count the pairs that match at length `m`, and at ``m + 1``, among the same starts."""
    cloud = _Cloud.of(values, m + 1, delay, tolerance)
    cloud.boxes[:, 0, 0] = cloud.points[:, 0] + 1  # each pair once, and none with itself
    pairs = np.full(2, (cloud.weights * (cloud.weights - 1) // 2).sum())
    for rows, counts in cloud.counts(threads):
        pairs += counts @ cloud.weights[rows]
    return int(pairs[0]), int(pairs[1])


def count_neighbours(
    values: Floats, length: int, delay: int, tolerance: float, threads: int | None
) -> tuple[Ints, Ints]:
    """For each kind of template, return how many match it, itself too, and how many there are."""
    cloud = _Cloud.of(values, length, delay, tolerance)
    neighbours = np.zeros_like(cloud.weights)
    for rows, counts in cloud.counts(threads):
        neighbours[rows] += counts[1]
    return neighbours, cloud.weights


@dataclass(frozen=True, eq=False)
class _Cloud:
    """Distinct templates in the order of their first value. Those with a hole are left out."""

    points: NDArray[np.int32]
    boxes: NDArray[np.int32]
    weights: Ints
    span: int

    @classmethod
    def of(cls, values: Floats, length: int, delay: int, tolerance: float) -> "_Cloud":
        holes = np.isnan(values)
        order = (
            np.flatnonzero(~holes)[np.argsort(values[~holes])]
            if holes.any()
            else np.argsort(values)
        )
        bounds = reaches(values[order], tolerance)
        ranks = np.full(len(values), -1, np.int32)
        ranks[order] = np.arange(len(order), dtype=np.int32)
        starts = order[order < len(values) - (length - 1) * delay]
        points = np.column_stack([ranks[starts + axis * delay] for axis in range(length)])
        del order, ranks, starts
        if holes.any():
            points = points[points.min(axis=1) >= 0]
        # Both bounds rise with the value, so values of equal sum have the very same neighbours.
        kinds = np.cumsum(np.diff(bounds[:, 0] + bounds[:, 1], prepend=0) != 0, dtype=np.int32)
        points, weights = _merged(points, pattern_numbers(kinds[axis] for axis in points.T))
        return cls(points, bounds.take(points, axis=0), weights, len(bounds))

    def counts(self, threads: int | None) -> Iterator[tuple[slice, Ints]]:
        """Yield, part by part, the weight inside some rows' boxes."""

        def count(task: tuple[int, Ints, slice]) -> tuple[slice, Ints]:
            bit, members, rows = task
            counts = count_inside(self.points[members], self.boxes[rows], self.span)
            return rows, counts << bit if bit else counts

        tasks = list(self._tasks())
        counted = thread_map(count, tasks, threads if len(tasks) > 1 else 1)
        return progress.tracked(counted, "matching", len(tasks), "block")

    def _tasks(self) -> Iterator[tuple[int, Ints, slice]]:
        """A bit set holds no weights, so each binary digit of them gets blocks of its own."""
        lows, highs = self.boxes[:, 0, 0].copy(), self.boxes[:, 0, 1].copy()
        for bit in range(int(self.weights.max(initial=0)).bit_length()):
            holders = np.flatnonzero(self.weights >> bit & 1)
            for members in (
                np.array_split(holders, -(-len(holders) // _BLOCK)) if len(holders) else ()
            ):
                first = int(np.searchsorted(highs, self.points[members[0], 0], side="right"))
                end = int(np.searchsorted(lows, self.points[members[-1], 0], side="right"))
                for start in range(first, end, _BOXES_AT_ONCE):
                    yield bit, members, slice(start, min(start + _BOXES_AT_ONCE, end))


def _merged(points: NDArray[np.int32], kinds: Ints) -> tuple[NDArray[np.int32], Ints]:
    """Keep one point of each kind, in the order given, with the number that it stands for."""
    order = np.argsort(kinds)
    firsts = np.flatnonzero(np.diff(kinds[order], prepend=-1))
    weights = np.zeros(len(points), np.int64)
    weights[order[firsts]] = np.diff(firsts, append=len(order))
    kept = np.flatnonzero(weights)
    return points.take(kept, axis=0), weights[kept]
