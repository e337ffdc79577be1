"""Information gain by attribute or by position."""

from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seqentropy._support.arrays import Texts
from seqentropy.gain.ranking import Gains
from seqentropy.plot.captions import position_label, titled
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.histograms import named_bars
from seqentropy.plot.layout import Layout, with_x_axis
from seqentropy.plot.sites import column_positions
from seqentropy.plot.spikes import Scores, ScoreStyle
from seqentropy.plot.style import (
    add_title,
    escaped,
    inches_of,
    note_empty,
    panel,
    styled,
    with_unit,
)

_MOST_BARS = 30
_STAR = "* q < 0.05"
_LEAST_BAR, _MARGINS = 0.13, 1.1
"""In inches."""


@styled
def gains(result: Gains, *, ax: Axes | None = None, **options: Unpack[FigureOptions]) -> Figure:
    """Draw a bar for each of a table's best attributes, or a spike for each site of an alignment.

    There are at most 30 bars. Dense spikes are pale, under a running mean.
    If the gains were tested, a star marks a q-value under 0.05.

    Parameters
    ----------
    result
        What `attribute_gains` or `select_attributes` returned.
    ax
        Axes to draw on, instead of a new figure.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> found = se.attribute_gains(se.read_table("data/tennis.csv"), target="play")
    >>> se.write(gains(found, size="single"), "gains.pdf")
    """
    is_set = result.gain_ratio is None
    label = with_unit("Joint gain of the set so far" if is_set else "Information gain", result.base)
    if result.info is None or result.column is None:
        return _bars(result, label, ax, options)
    x = column_positions(result.info.numbering, result.column)
    scores, margin = Scores(x, result.gain), 0.5 + np.ptp(x) / 100
    style = ScoreStyle.for_peaks(scores, np.ptp(x) + 1, "positions")
    layout = Layout(ax, options, _title(result))
    layout.x_label, layout.legend = position_label(result.info.numbering), style.legend
    if result.q_value is not None:
        # Only the named sites have room for a star.
        found = f"{_STAR}: {np.sum(_stars(result) == '*'):,} of {len(result):,} sites"
        layout.legend.append(Patch(visible=False, label=found))
    names, limits = result.attribute + _stars(result), (x.min() - margin, x.max() + margin)
    tracks = with_x_axis([style.track(scores, names.__getitem__, limits, label, height=1.8)])
    layout.fit_left_margin(tracks)
    return layout.draw(tracks)


def _bars(result: Gains, label: str, ax: Axes | None, options: FigureOptions) -> Figure:
    figure, ax = panel(ax, 5.2, _MARGINS + 0.19 * min(len(result), _MOST_BARS), options)
    room = inches_of(ax)[1] - 0.3
    shown = result.take(slice(int(np.clip(room / _LEAST_BAR, 4, _MOST_BARS))))
    if len(shown):
        names = [x if result.info is None else f"site {x}" for x in shown.attribute]
        named_bars(ax, names, shown.gain, _stars(shown))
    else:
        note_empty(ax, "No attribute has any gain")
    ax.set_xlabel(label if result.q_value is None else f"{label}\n{_STAR}")
    best = f"; best {len(shown)} of {len(result):,}" if len(shown) < len(result) else ""
    add_title(ax, _title(result) + best, options)
    return figure


def _title(result: Gains) -> str:
    classes = len(result.classes)
    if result.info is None:
        return f"{escaped(result.target, 30)}: {classes:,} classes, {result.rows:,} rows"
    return titled(f"{result.rows:,} sequences in {classes:,} groups", result.info.name)


def _stars(result: Gains) -> Texts:
    q_values = np.ones(len(result)) if result.q_value is None else result.q_value
    return np.where(q_values < 0.05, "*", "").astype(object)
