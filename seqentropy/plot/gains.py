"""Information gain by attribute or by position."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy._support.arrays import Texts, text_array
from seqentropy.gain.ranking import Gains
from seqentropy.plot.genome import draw_peaks, places_of
from seqentropy.plot.histograms import named_bars
from seqentropy.plot.style import (
    BLUE,
    PAGE_WIDTH,
    literal,
    note_nothing,
    panel,
    styled,
    whole_ticks,
    with_unit,
)
from seqentropy.plot.wrapping import position_label

_MOST_BARS = 30


@styled
def gains(result: Gains, *, ax: Axes | None = None) -> Figure:
    """Draw a bar for each of the best 30 attributes, or a spike for each site of an alignment."""
    is_set = result.gain_ratio is None
    label = with_unit("Joint gain of the set so far" if is_set else "Information gain", result.base)
    title = f"{literal(result.target, 30)}: {len(result.classes):,} classes, {result.rows:,} rows"
    if result.q_value is not None:
        label += "\n* q < 0.05"
    if result.numbering is None or result.column is None:
        shown = result.take(slice(_MOST_BARS))
        figure, ax = panel(ax, 5.2, 1 + 0.19 * len(shown))
        if len(shown):
            named_bars(ax, shown.attribute.tolist(), shown.gain, _stars(shown))
        else:
            note_nothing(ax, "Nothing gains")
        ax.set(
            xlabel=label,
            title=title + f"; best {len(shown)} of {len(result):,}" * (len(shown) < len(result)),
        )
        return figure
    figure, ax = panel(ax, PAGE_WIDTH, 2.7)
    x = places_of(result.numbering, result.column)
    ax.set(xlim=(x.min() - 1, x.max() + 1), xlabel=position_label(result.numbering), ylabel=label)
    ax.set_title(f"{len(result.classes):,} groups, {result.rows:,} sequences", pad=10)
    whole_ticks(ax.xaxis)
    draw_peaks(
        ax, x, result.gain, (result.attribute + _stars(result)).tolist(), np.ones(len(x)), BLUE
    )
    return figure


def _stars(result: Gains) -> Texts:
    q_values = np.ones(len(result)) if result.q_value is None else result.q_value
    return text_array("*" if q < 0.05 else "" for q in q_values)
