"""Labels that keep clear of each other."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import isotonic_regression

from seqentropy._support.arrays import Floats
from seqentropy.plot.style import GREY, SMALL, text_inches

MOST_PEAKS = 8
_LEAST_HEIGHT = 0.2
_LONGEST_LEADER = 0.9


def per_inch(ax: Axes) -> float:
    """Return how much of the x axis an inch covers."""
    low, high = ax.get_xlim()
    return (high - low) / (ax.bbox.width / ax.figure.dpi)


def spread(wanted: Floats, widths: Floats, low: float, high: float) -> Floats:
    """Move ascending centres as little as they must to leave each its width, within bounds.

    >>> spread(np.array([5.0, 5.0, 9.0]), np.array([2.0, 2.0, 2.0]), 0, 10)
    array([4., 6., 9.])
    """
    packed = widths.cumsum() - widths / 2
    # With each label's own width taken out, the centres must not fall: that is isotonic regression.
    levelled = isotonic_regression(wanted - packed).x
    return np.asarray(packed + np.clip(levelled, low, high - widths.sum()))


def label_peaks(ax: Axes, x: Floats, y: Floats, names: Sequence[str], colour: str) -> None:
    """Name the highest points along the top of the axes, which must have their final size."""
    (low, high), top, inch = ax.get_xlim(), ax.get_ylim()[1], per_inch(ax)
    peaks, centres = np.empty(0, np.int64), np.empty(0)
    for peak in np.argsort(-np.nan_to_num(y), kind="stable")[:MOST_PEAKS]:
        more = np.array(sorted([*peaks, peak], key=x.__getitem__))
        widths = np.array([text_inches(names[own]) + 0.08 for own in more]) * inch
        places = spread(x[more], widths, low, high)
        is_crowded = (
            widths.sum() > high - low or np.abs(places - x[more]).max() > _LONGEST_LEADER * inch
        )
        if is_crowded or not y[peak] > _LEAST_HEIGHT * top:
            break
        peaks, centres = more, places
    for peak, centre in zip(peaks.tolist(), centres, strict=True):
        ax.plot(
            [x[peak], x[peak], centre],
            [y[peak], 0.87 * top, 0.93 * top],
            color=GREY,
            lw=0.4,
            ls=(0, (2, 1.5)),
        )
        ax.text(centre, 0.94 * top, names[peak], size=SMALL, ha="center", va="bottom")
    ax.plot(x[peaks], y[peaks], "o", color=colour, ms=2.5, clip_on=False)
