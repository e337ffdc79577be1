"""Multiscale entropy: a curve for each series, or the figure that suits a larger study."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy.errors import OptionError
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.multiscale_axes import (
    MOST_LINES,
    add_curve_legend,
    curve_names,
    entropy_label,
    heat_map,
    heat_map_height,
    label_scale_axes,
    line_style,
    note_gaps,
    scale_columns,
    with_gaps,
)
from seqentropy.plot.multiscale_epochs import draw_epochs
from seqentropy.plot.multiscale_groups import draw_groups
from seqentropy.plot.style import BLUE, GREY, add_title, escaped, panel, styled
from seqentropy.series.curve import Curve

_BAND, _CONTROL = 0.25, "Shuffled (mean ± 2 SD)"
_UNLISTED: dict[str, Any] = {"color": BLUE, "alpha": 0.35, "marker": ".", "ms": 1.5}


@styled
def multiscale(
    curves: Curve | Iterable[Curve],
    *,
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw entropy against scale. A value that is not finite leaves a gap.

    Each series gets a curve, with a band of two standard deviations around the mean of its
    shuffles. More than 16 series are a heat map. Epochs are drawn against time. Groups get a mean
    curve and its standard error each, beside their complexity indices; at one scale, only the
    subjects are drawn.

    Parameters
    ----------
    curves
        What `multiscale_entropy` returned, or several such results.
    labels
        A name for each series, in place of its own. Equal labels share a colour.
    ax
        Axes of your own to draw into. A further call adds to them, in other colours.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> noise = se.read_table("data/synthetic_noise.tsv.gz")
    >>> se.write(se.plot.multiscale(se.multiscale_entropy(noise, scales="1-5")), "noise.png")
    """
    given = [curves] if isinstance(curves, Curve) else list(curves)
    joined = Curve.joined(given)
    if joined.group is not None:
        if labels is not None:
            raise OptionError("`labels` cannot be used with groups, which have their own names.")
        return draw_groups(joined, ax, options)
    if joined.epoch is not None:
        return draw_epochs(joined, labels, ax, options)
    by_series = [curve for several in given for curve in several.split()]
    names = curve_names(by_series, labels, ax)
    if len(set(names)) > MOST_LINES and joined.shuffled_mean is None:
        return _draw_heat_map(joined, by_series, names, ax, options)
    return _draw_curves(joined, by_series, names, ax, options)


def _draw_curves(
    joined: Curve, by_series: list[Curve], names: list[str], ax: Axes | None, options: FigureOptions
) -> Figure:
    is_listed = len(set(names)) <= MOST_LINES
    figure, ax = panel(ax, 5.8 if is_listed and len(set(names)) > 1 else 4.4, 3.1, options)
    for curve, name in zip(by_series, names, strict=True):
        style = line_style(ax, name) if is_listed else _UNLISTED
        ax.plot(curve.scale, with_gaps(curve.entropy), lw=1, **style)
        if curve.shuffled_mean is not None and curve.shuffled_sd is not None:
            mean, reach = with_gaps(curve.shuffled_mean), 2 * np.nan_to_num(curve.shuffled_sd)
            shade = _BAND / len(by_series) ** 0.75  # bands pile up, and must not bury the curves
            band = ax.fill_between(curve.scale, mean - reach, mean + reach, color=GREY, alpha=shade)
            band.set_label(_CONTROL)
            if is_listed and len(by_series) > 1:
                ax.plot(curve.scale, mean, color=style["color"], lw=0.6, ls=":")
    label_scale_axes(ax, joined)
    note_gaps(ax, joined.entropy)
    listed = add_curve_legend(ax)
    alone = escaped(names[0], 200) if is_listed else f"{len(by_series):,} series"
    add_title(ax, "" if listed else alone, options)
    return figure


def _draw_heat_map(
    joined: Curve, by_series: list[Curve], names: list[str], ax: Axes | None, options: FigureOptions
) -> Figure:
    figure, ax = panel(ax, 5.2, heat_map_height(len(by_series)), options)
    scales = np.unique(joined.scale)
    values = np.full((len(by_series), len(scales)), math.nan)
    for row, curve in zip(values, by_series, strict=True):
        row[np.searchsorted(scales, curve.scale)] = curve.entropy
    heat_map(ax, [(scale_columns(ax, joined), values)], names, entropy_label(joined))
    add_title(ax, f"{len(by_series):,} series", options)
    return figure
