"""The entropy of epochs against time."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy._support.arrays import Floats
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.multiscale_axes import (
    add_curve_legend,
    curve_names,
    entropy_label,
    heat_map,
    heat_map_height,
    index_label,
    line_style,
    note_gaps,
    with_gaps,
)
from seqentropy.plot.style import GREY, PAGE_WIDTH, add_title, escaped, page, panel, whole_ticks
from seqentropy.series.curve import Curve

_MOST_LINES = 4
_MOST_MARKED = 60
_TIME_UNITS = (("h", 3600), ("min", 60), ("s", 1))


def draw_epochs(
    joined: Curve, labels: Sequence[str] | None, ax: Axes | None, options: FigureOptions
) -> Figure:
    """Draw the complexity index as a line for each of a few series, or as a heat map of many.

    One series on a page of its own also gets a heat map of its scales.
    """
    by_series = _split_by_series(joined)
    names = curve_names(by_series, labels, ax)
    time_label, edges = _epoch_edges(by_series)
    indices = [curve.summary().complexity_index for curve in by_series]
    scales = np.unique(joined.scale)
    if len(by_series) > _MOST_LINES:
        figure, ax = panel(ax, PAGE_WIDTH, heat_map_height(len(by_series)), options)
        rows = [(own, values[np.newaxis]) for own, values in zip(edges, indices, strict=True)]
        heat_map(ax, rows, names, index_label(joined))
        bottom, title = ax, f"{len(by_series):,} series"
    else:
        has_every_scale = len(joined) == len(scales) * len(indices[0])
        if ax is None and len(by_series) == 1 and len(scales) > 1 and has_every_scale:
            figure = page(PAGE_WIDTH, 4, options)
            ax, bottom = figure.subplots(2, sharex=True, height_ratios=(2, 3))
            values = joined.entropy.reshape(-1, len(scales)).T
            heat_map(bottom, [(edges[0], values)], list(map(str, scales)), entropy_label(joined))
            bottom.invert_yaxis()
            bottom.set_ylabel("Scale")
        else:
            figure, ax = panel(ax, PAGE_WIDTH, 2.8, options)
            bottom = ax
        assert ax is not None
        for curve, name, own, values in zip(by_series, names, edges, indices, strict=True):
            style = line_style(ax, name)
            if len(values) > _MOST_MARKED:
                style["ms"] = 1
            middles = (own[:-1] + own[1:]) / 2
            ax.plot(middles, with_gaps(values), lw=0.8, **style)
            if curve.shuffled_mean is not None:
                control = with_gaps(curve.shuffled_mean.reshape(len(values), -1).sum(axis=1))
                ax.plot(middles, control, ":", color=style["color"], lw=0.8)
        if joined.shuffled_mean is not None:
            ax.plot([], [], ":", color=GREY, label="Shuffled")
        ax.set_ylabel(index_label(joined))
        note_gaps(ax, np.concatenate(indices))
        title = "" if add_curve_legend(ax) else escaped(names[0], 200)
    first, last = min(x[0] for x in edges), max(x[-1] for x in edges)
    bottom.set(xlabel=time_label, xlim=(min(first, ax.dataLim.x0), max(last, ax.dataLim.x1)))
    if not time_label.startswith("Time"):
        whole_ticks(bottom.xaxis)
    add_title(ax, title, options)
    return figure


def _split_by_series(joined: Curve) -> list[Curve]:
    assert joined.epoch is not None
    is_new = (joined.series[1:] != joined.series[:-1]) | (joined.file[1:] != joined.file[:-1])
    is_new |= (joined.epoch[1:] <= joined.epoch[:-1]) & (joined.scale[1:] <= joined.scale[:-1])
    firsts = [0, *(np.flatnonzero(is_new) + 1).tolist(), len(joined)]
    return [joined.take(slice(*rows)) for rows in itertools.pairwise(firsts)]


def _epoch_edges(by_series: list[Curve]) -> tuple[str, list[Floats]]:
    """Return the axis' label, and where each series' epochs begin and its last one ends."""
    edges = []
    for curve in by_series:
        assert curve.start is not None
        edges.append(np.append(np.unique(curve.start), curve.start[-1] + curve.length[-1]) * 1.0)
    if any(np.isnan(curve.rate[0]) for curve in by_series):
        return "Position in the series (points)", edges
    seconds = [own / curve.rate[0] for own, curve in zip(edges, by_series, strict=True)]
    longest = max(own[-1] for own in seconds)
    unit, size = next((x for x in _TIME_UNITS if longest >= 3 * x[1]), _TIME_UNITS[-1])
    return f"Time ({unit})", [own / size for own in seconds]
