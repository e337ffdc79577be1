"""Noticing a series whose standard deviation is set by a few outliers, or that only rises."""

from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import plural
from seqentropy.series.point_selection import SelectedPoints, error_about, warn_about
from seqentropy.series.series_options import CheckedOptions

_FENCE = 20
"""An outlier lies more than this many interquartile ranges outside the quartiles."""
_WARN_BELOW, _STOP_BELOW = 0.9, 0.5
"""The standard deviation without the outliers, as a share of that with them."""
_FEW = 0.01
SHORTEST_RISE = 10


class _Finding(NamedTuple):
    problem: str
    is_severe: bool


def check_outliers(
    selection: SelectedPoints, options: CheckedOptions, strict: bool = False
) -> None:
    """Warn once for the series. With `strict`, refuse it if its entropy would mean nothing."""
    series, measure = selection.series, options.measure
    if options.keep_outliers or options.tolerance is not None:
        return
    if series.from_sequence or measure.ignores_amplitude:
        return
    epochs = range(len(selection.epochs))
    found = [(epoch, finding) for epoch in epochs if (finding := _examine(selection, epoch))]
    if not found:
        return
    epoch, (problem, is_severe) = max(found, key=lambda pair: pair[1].is_severe)
    if strict and is_severe and measure.has_tolerance and options.valid is None:
        raise error_about(series, problem)
    others = f" and {plural(len(found) - 1, 'other')}" if len(found) > 1 else ""
    warn_about(series, f"in epoch {epoch + 1}{others} {problem}" if len(epochs) > 1 else problem)


def _only_rises(values: Floats) -> bool:
    """Say whether each known value is above the last. The first few mostly settle it."""
    if len(values) < SHORTEST_RISE or any(values[i] >= values[i + 1] for i in range(5)):
        return False
    known = values[~np.isnan(values)]
    return len(known) >= SHORTEST_RISE and bool((known[1:] > known[:-1]).all())


def _examine(selection: SelectedPoints, epoch: int) -> _Finding | None:
    values = selection.epochs[epoch]
    if _only_rises(values):
        return _Finding(
            "only rises, as times do. Were the intervals between them meant? Measure those, with "
            "`valid` to drop any gaps, or use `keep_outliers=True` to measure it as it is.",
            is_severe=True,
        )
    if _is_compact(values):
        return None
    known = values[~np.isnan(values)]
    lower, upper = np.percentile(known, [25, 75]) if len(known) else (0, 0)
    fence = _FENCE * (upper - lower)
    is_far = (known < lower - fence) | (known > upper + fence)
    if not fence or not is_far.any():
        return None
    share = known[~is_far].std(ddof=1) / known.std(ddof=1)
    if not share < _WARN_BELOW:
        return None
    count, farthest = int(is_far.sum()), int(np.nanargmax(np.abs(values - (lower + upper) / 2)))
    return _Finding(
        f"has {plural(count, 'outlier')}, without which its standard deviation would be "
        f"{100 * share:.2g}% of what it is. The entropy depends on that. The farthest is "
        f"{values[farthest]:.10g}, at {selection.place_of(epoch * len(values) + farthest)}, and "
        f"the median is {np.median(known):g}. Give the range to keep as `valid='LOW-HIGH'`, or "
        "use `keep_outliers=True`.",
        is_severe=share < _STOP_BELOW and count <= _FEW * len(known),
    )


def _is_compact(values: Floats) -> bool:
    """Rule outliers out in a tenth of the time that exact quartiles take on a short series."""
    ordered, quarter = np.sort(values), (len(values) + 2) // 4
    return len(values) < 3 or bool(
        ordered[-1] - ordered[0] <= _FENCE * (ordered[-1 - quarter] - ordered[quarter])
    )
