"""Counting the templates that lie within a tolerance of each other, far below all-pairs cost.

Values become ranks, and the ranks are cut into cells one tolerance wide. Values in one cell always
match, and values two cells apart never do, so a template is compared only with those in the cells
next to its own. There each test has one side, and whole halves are settled by splitting at a value.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Floats
from seqentropy._support.threads import thread_map
from seqentropy.series._matching import count_matches
from seqentropy.series._ranks import gather_templates, rank_values
from seqentropy.series._short_series import count_pairs_directly
from seqentropy.series.templates import template_columns

_SHORT_SERIES = 4_000
"""Up to this length, setting up the cells takes longer than it saves."""
_TEMPLATES_AT_ONCE = 1 << 13

Ranks = NDArray[np.int32]


def count_pairs(
    values: Floats, m: int, delay: int, tolerance: float, threads: int | None
) -> tuple[int, int]:
    """Count the pairs that match at length `m`, and at ``m + 1``, among the same starts."""
    if len(values) <= _SHORT_SERIES:
        return count_pairs_directly(values, values.argsort(), m, delay, tolerance)
    grid = _sort_into_cells(values, m + 1, delay, tolerance)
    totals = np.zeros(2, np.int64)
    for counts in _count(grid, (m, m + 1), threads, only_total=True):
        totals += np.sum(counts, axis=1)
    # Each pair was counted from both of its ends, and each template matched itself.
    shorter, longer = (totals - grid.templates.shape[2]) // 2
    return int(shorter), int(longer)


def count_neighbours(
    values: Floats, length: int, delay: int, tolerance: float, threads: int | None
) -> Ranks:
    """For each template, in no set order, count those that match it, itself among them."""
    grid = _sort_into_cells(values, length, delay, tolerance)
    return np.concatenate([x for [x] in _count(grid, (length,), threads, only_total=False)])


class _Grid(NamedTuple):
    templates: Ranks
    """As `count_matches` takes them. Those with a missing value are left out."""
    parts: list[tuple[int, int]]
    """Runs of whole cells, as their first and end templates."""


def _sort_into_cells(values: Floats, length: int, delay: int, tolerance: float) -> _Grid:
    ascending = np.sort(values)
    known = ascending[: np.searchsorted(ascending, np.nan)]
    ranked = rank_values(known, values.argsort(), tolerance)
    del ascending, known
    # NumPy sorts narrow integers in linear time.
    cells = ranked[:, 2].astype(np.min_scalar_type(-2 - ranked[:, 2].max(initial=0)))
    columns = template_columns(cells, length, delay)
    order = np.lexsort(columns[::-1])
    if cells.min(initial=0) < 0:
        order = order[np.min(columns, axis=0)[order] >= 0]
    templates = gather_templates(ranked, order, length, delay)
    is_last = (templates[2, :, 1:] != templates[2, :, :-1]).any(axis=0)
    starts = np.append(np.flatnonzero(is_last) + 1, len(order))
    cuts = starts[
        np.searchsorted(starts, range(_TEMPLATES_AT_ONCE, len(order), _TEMPLATES_AT_ONCE))
    ]
    parts = list(itertools.pairwise(sorted({0, *cuts.tolist(), len(order)})))
    return _Grid(templates, parts)


def _count(
    grid: _Grid, lengths: tuple[int, ...], threads: int | None, *, only_total: bool
) -> Iterator[list[Ranks]]:
    """Yield, part by part, the templates' matches at each length."""

    def count(part: tuple[int, int]) -> list[Ranks]:
        return [count_matches(grid.templates, length, *part, only_total) for length in lengths]

    counted = thread_map(count, grid.parts, threads if len(grid.parts) > 1 else 1)
    return progress.tracked(counted, "matching", len(grid.parts), "block")
