"""Labels that keep clear of each other."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from seqentropy._support.arrays import Floats
from seqentropy.plot.style import GREY, LABEL, inches_of, text_inches

_MOST_PEAKS = 8
HEADROOM = 0.2
"""The inches above the data that the names of peaks need."""
_LEAST_HEIGHT = 0.15
_LONGEST_LEADER = 0.9
_TIED = 0.99
"""Two peaks are tied if the lower reaches this share of the higher."""


def spread_labels(wanted: Floats, widths: Floats, low: float, high: float) -> Floats:
    """Move ascending centres as little as they must to leave each its width, within bounds.

    >>> spread_labels(np.array([5.0, 5.0, 9.0]), np.array([2.0, 2.0, 2.0]), 0, 10)
    array([4., 6., 9.])
    """
    packed = widths.cumsum() - widths / 2
    # With each label's own width taken out, the centres must not fall: that is isotonic regression.
    levelled = wanted - packed
    if (np.diff(levelled) < 0).any():
        from scipy.optimize import isotonic_regression

        levelled = isotonic_regression(levelled).x
    return np.asarray(packed + np.clip(levelled, low, high - widths.sum()))


def label_peaks(ax: Axes, x: Floats, y: Floats, name: Callable[[int], str], colour: str) -> None:
    """Name the highest points along the top of the axes, which must have their final size.

    Peaks that are tied are named all or not at all, so that none looks special by chance.
    """
    y = np.nan_to_num(y)
    ranked = np.argsort(-y, kind="stable")[: _MOST_PEAKS + 1]
    heights = np.append(y[ranked], 0)
    lowest_named = _LEAST_HEIGHT * ax.get_ylim()[1]
    for count in range(min(_MOST_PEAKS, len(ranked)), 0, -1):
        lowest = heights[count - 1]
        if lowest > lowest_named and heights[count] < _TIED * lowest:
            peaks = ranked[:count][np.argsort(x[ranked[:count]], kind="stable")]
            if _draw_names(ax, x[peaks], y[peaks], [name(peak) for peak in peaks.tolist()]):
                ax.plot(x[peaks], y[peaks], "o", color=colour, ms=2.5, mew=0, clip_on=False)
                return
    tied = np.count_nonzero(y >= _TIED * heights[0])
    if heights[0] > lowest_named and tied > 1:
        note = f"{tied:,} sites are tied for the highest value"
        ax.text(1, 1, note, size=LABEL, color=GREY, ha="right", va="top", transform=ax.transAxes)


def _draw_names(ax: Axes, x: Floats, y: Floats, names: list[str]) -> bool:
    """Write names in the `HEADROOM`, with leaders to ascending places. Say if they had room."""
    (low, high), top, (width, height) = ax.get_xlim(), ax.get_ylim()[1], inches_of(ax)
    across, up = (high - low) / width, top / height
    widths = np.array([text_inches(name, LABEL) + 0.07 for name in names]) * across
    centres = spread_labels(x, widths, low + 0.01 * across, high)
    if widths.sum() > high - low or np.abs(centres - x).max() > _LONGEST_LEADER * across:
        return False
    bend, line = top - (HEADROOM - 0.01) * up, top - 0.11 * up
    for place, value, centre, name in zip(x, y, centres, names, strict=True):
        leader = [place, place, centre], [value, bend, line]
        ax.plot(*leader, color=GREY, lw=0.35, ls=(0, (3, 2)), zorder=1)
        ax.text(centre, line + 0.03 * up, name, size=LABEL, ha="center")
    return True
