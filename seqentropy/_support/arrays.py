"""Names for the kinds of array in use, and helpers for runs laid end to end."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Texts = NDArray[np.object_]
"""Each item is a `str`, or `None` where there is no value."""


def text_array(items: Iterable[str | None]) -> Texts:
    return np.fromiter(items, dtype=object)


def constant_column(text: str | None, times: int) -> Texts:
    """Return a column that holds one text throughout, and takes no memory."""
    return np.broadcast_to(np.array(text, dtype=object), times)


def offsets_of(lengths: Ints) -> Ints:
    """Return where each run starts, and where the last one ends.

    >>> offsets_of(np.array([2, 0, 3]))
    array([0, 2, 2, 5])
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def concatenated_ranges(firsts: Ints, lengths: Ints, step: int = 1) -> Ints:
    """Count up from each first value, for as many steps as its length.

    >>> concatenated_ranges(np.array([10, 70]), np.array([3, 2]), step=5)
    array([10, 15, 20, 70, 75])
    """
    offsets = offsets_of(lengths)
    values = np.arange(0, offsets[-1] * step, step)
    values += np.repeat(firsts - offsets[:-1] * step, lengths)
    return values


def cut_runs(lengths: Ints, longest: int) -> tuple[Ints, Ints, Ints]:
    """Cut runs into parts, and return each part's run, its offset in that run and its length.

    >>> cut_runs(np.array([5, 0, 2]), longest=3)
    (array([0, 0, 2]), array([0, 3, 0]), array([3, 2, 2]))
    """
    parts = -(-lengths // longest)
    run = np.repeat(np.arange(len(lengths)), parts)
    offset = concatenated_ranges(np.zeros_like(parts), parts, longest)
    return run, offset, np.minimum(lengths[run] - offset, longest)


def group_by_size(sizes: Ints, target: int) -> list[slice]:
    """Group neighbours into at least one slice of about `target` in all. Large ones stand alone.

    >>> group_by_size(np.array([2, 2, 2, 9, 1]), target=4)
    [slice(0, 2, None), slice(2, 3, None), slice(3, 4, None), slice(4, 5, None)]
    """
    turn = offsets_of(sizes)[:-1] // target
    firsts = 1 + np.flatnonzero((turn[1:] != turn[:-1]) | (sizes[1:] >= target))
    edges = [0, *firsts.tolist(), len(sizes)]
    return list(map(slice, edges, edges[1:]))


def merged_intervals(intervals: Iterable[tuple[int, int]], gap: int = 0) -> list[tuple[int, int]]:
    """Join the intervals that overlap, or that are at most `gap` apart.

    >>> merged_intervals([(7, 9), (0, 5), (2, 3)]), merged_intervals([(0, 5), (7, 9)], gap=2)
    ([(0, 5), (7, 9)], [(0, 9)])
    """
    merged: list[tuple[int, int]] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1] + gap:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        else:
            merged.append((start, end))
    return merged


def divide_or_nan(numerator: Floats | Ints, denominator: Floats | Ints) -> Floats:
    """Divide, giving NaN where the denominator is zero."""
    return np.asarray(numerator / np.where(denominator == 0, np.nan, denominator))


def c_log_c(counts: Floats | Ints) -> Floats:
    """Return c log₂ c of each count, which is 0 for a count of 0."""
    return np.asarray(counts * np.log2(np.where(counts > 0, counts, 1)))


def snap_to_zero(values: Floats) -> Floats:
    """Turn the rounding left by subtracting equal entropies into the zero that it stands for."""
    return np.where(np.abs(values) < 1e-12, 0.0, values)


def pattern_numbers(columns: Iterable[NDArray[Any]]) -> Ints:
    """Give each row of small whole numbers one number, equal for equal rows alone.

    >>> pattern_numbers([np.array([0, 1, 0]), np.array([2, 0, 2])])
    array([2, 3, 2])
    """
    numbers, possible = np.zeros(1, np.int64), 1
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if possible * size >= 2**63:
            distinct, numbers = np.unique(numbers, return_inverse=True)
            possible = len(distinct)
        numbers, possible = numbers * size + column, possible * size
    return numbers


def is_missing(value: object) -> bool:
    """Recognise `None`, and the missing values of NumPy and pandas, none of which equals itself."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas.NA refuses to say
        return True
