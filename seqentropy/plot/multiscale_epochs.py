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
    every: Curve, labels: Sequence[str] | None, ax: Axes | None, options: FigureOptions
) -> Figure:
    """Draw the complexity index as a line for each of a few series, or as a heat map of many.

    One series on a page of its own also gets a heat map of its scales.
    """
    each = _split_by_series(every)
    names = curve_names(each, labels, ax)
    time_label, edges = _epoch_edges(each)
    indices = [curve.summary().complexity_index for curve in each]
    scales = np.unique(every.scale)
    if len(each) > _MOST_LINES:
        figure, ax = panel(ax, PAGE_WIDTH, heat_map_height(len(each)), options)
        rows = [(own, values[np.newaxis]) for own, values in zip(edges, indices, strict=True)]
        heat_map(ax, rows, names, index_label(every))
        bottom, title = ax, f"{len(each):,} series"
    else:
        has_every_scale = len(every) == len(scales) * len(indices[0])
        if ax is None and len(each) == 1 and len(scales) > 1 and has_every_scale:
            figure = page(PAGE_WIDTH, 4, options)
            ax, bottom = figure.subplots(2, sharex=True, height_ratios=(2, 3))
            values = every.entropy.reshape(-1, len(scales)).T
            heat_map(bottom, [(edges[0], values)], list(map(str, scales)), entropy_label(every))
            bottom.invert_yaxis()
            bottom.set_ylabel("Scale")
        else:
            figure, ax = panel(ax, PAGE_WIDTH, 2.8, options)
            bottom = ax
        assert ax is not None
        for curve, name, own, values in zip(each, names, edges, indices, strict=True):
            style = line_style(ax, name)
            if len(values) > _MOST_MARKED:
                style["ms"] = 1
            middles = (own[:-1] + own[1:]) / 2
            ax.plot(middles, with_gaps(values), lw=0.8, **style)
            if curve.shuffled_mean is not None:
                control = with_gaps(curve.shuffled_mean.reshape(len(values), -1).sum(axis=1))
                ax.plot(middles, control, ":", color=style["color"], lw=0.8)
        if every.shuffled_mean is not None:
            ax.plot([], [], ":", color=GREY, label="Shuffled")
        ax.set_ylabel(index_label(every))
        note_gaps(ax, np.concatenate(indices))
        title = "" if add_curve_legend(ax) else escaped(names[0], 200)
    first, last = min(x[0] for x in edges), max(x[-1] for x in edges)
    bottom.set(xlabel=time_label, xlim=(min(first, ax.dataLim.x0), max(last, ax.dataLim.x1)))
    if not time_label.startswith("Time"):
        whole_ticks(bottom.xaxis)
    add_title(ax, title, options)
    return figure


def _split_by_series(every: Curve) -> list[Curve]:
    assert every.epoch is not None
    is_new = (every.series[1:] != every.series[:-1]) | (every.file[1:] != every.file[:-1])
    is_new |= (every.epoch[1:] <= every.epoch[:-1]) & (every.scale[1:] <= every.scale[:-1])
    firsts = [0, *(np.flatnonzero(is_new) + 1).tolist(), len(every)]
    return [every.take(slice(*rows)) for rows in itertools.pairwise(firsts)]


def _epoch_edges(each: list[Curve]) -> tuple[str, list[Floats]]:
    """Return the axis' label, and where each series' epochs begin and its last one ends."""
    edges = []
    for curve in each:
        assert curve.start is not None
        edges.append(np.append(np.unique(curve.start), curve.start[-1] + curve.length[-1]) * 1.0)
    if any(np.isnan(curve.rate[0]) for curve in each):
        return "Position in the series (points)", edges
    seconds = [own / curve.rate[0] for own, curve in zip(edges, each, strict=True)]
    longest = max(own[-1] for own in seconds)
    unit, size = next((x for x in _TIME_UNITS if longest >= 3 * x[1]), _TIME_UNITS[-1])
    return f"Time ({unit})", [own / size for own in seconds]
