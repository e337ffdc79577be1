"""Entropy against scale."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Unpack

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from seqentropy._support.arrays import Floats
from seqentropy.errors import InputError
from seqentropy.measures.units import unit_name
from seqentropy.plot.options import FigureOptions
from seqentropy.plot.style import (
    BLUE,
    COLOURS,
    GREY,
    MARKERS,
    SMALL,
    literal,
    panel,
    side_legend,
    styled,
    whole_ticks,
    with_unit,
)
from seqentropy.series.curve import Curve

_MOST_NAMED = 16
_BAND, _CONTROL = 0.25, "Shuffled (mean ± 2 SD)"
_METHODS = {"coarse": "", "composite": ", composite", "refined": ", refined composite"}


@styled
def multiscale(
    curves: Curve | Iterable[Curve],
    *,
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw each series' curve, with a band of two SD around the mean of its shuffles.

    A value that is not finite leaves a gap. `labels` replace the series' own names.
    """
    given = [curves] if isinstance(curves, Curve) else curves
    curves = [curve for several in given for curve in several.split()]
    if len({(curve.measure, unit_name(curve.base)) for curve in curves}) != 1:
        raise InputError("Give at least one curve, and all of one measure and one unit.")
    is_listed = 1 < len(curves) <= _MOST_NAMED
    figure, ax = panel(ax, 5.8 if is_listed else 4.4, 3.1, options)
    lines = [_draw(ax, curve, index, len(curves)) for index, curve in enumerate(curves)]
    names = [literal(name, 30) for name in labels or _names(curves)]
    band = (
        [Patch(color=GREY, alpha=_BAND)] if any(x.shuffled_mean is not None for x in curves) else []
    )
    if is_listed:
        side_legend(ax, [*lines, *band], names + [_CONTROL] * len(band))
    else:
        ax.set_title(names[0] if len(curves) == 1 else f"{len(curves):,} series")
    if band and not is_listed:
        ax.legend(band, [_CONTROL], loc="lower right")
    _label_axes(ax, curves)
    return figure


def _draw(ax: Axes, curve: Curve, index: int, among: int) -> Artist:
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    [line] = ax.plot(curve.scale, _finite(curve.entropy), color=colour, marker=marker, ms=3.2, lw=1)
    if among > _MOST_NAMED:
        line.set(color=BLUE, alpha=0.35, marker=".", markersize=1.5)
    if curve.shuffled_mean is not None and curve.shuffled_sd is not None:
        mean, reach = _finite(curve.shuffled_mean), 2 * np.nan_to_num(curve.shuffled_sd)
        shade = _BAND / among**0.75  # bands pile up, and must not bury the curves
        ax.fill_between(curve.scale, mean - reach, mean + reach, color=GREY, alpha=shade, lw=0.8)
        if 1 < among <= _MOST_NAMED:
            ax.plot(curve.scale, mean, color=colour, lw=0.6, ls=":")
    return line


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def _label_axes(ax: Axes, curves: list[Curve]) -> None:
    first, every = curves[0], np.concatenate([curve.scale for curve in curves])
    valued = every[np.isfinite(np.concatenate([curve.entropy for curve in curves]))]
    ax.set_xlabel(f"Scale (points per block){_METHODS[first.method]}")
    ax.set_ylabel(with_unit(f"{first.measure.replace('-', ' ').capitalize()} entropy", first.base))
    ax.set_ylim(min(ax.dataLim.y0, 0), 1.08 * max(ax.dataLim.y1, 0.1))
    if len(valued) < len(every):
        note = f"{len(every) - len(valued):,} of {len(every):,} values are not finite"
        ax.text(0.02, 0.03, note, color=GREY, size=SMALL, transform=ax.transAxes)
    largest = (valued if len(valued) else every).max()
    if largest > 10 * len(first):  # a few scales, far apart
        ax.set(xscale="log", xlim=(0.9 * every.min(), 1.1 * largest))
        ax.xaxis.set(
            major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter()
        )
    else:
        ax.set_xlim(0, largest + max(0.5, 0.025 * largest))
        whole_ticks(ax.xaxis)


def _names(curves: list[Curve]) -> list[str]:
    """Name the curves by whatever tells them apart: series, file, or both."""
    series = [curve.series[0] for curve in curves]
    files = [PurePath(curve.file[0] or "").stem for curve in curves]
    both = [
        f"{curve.file[0] or number}: {curve.series[0]}" for number, curve in enumerate(curves, 1)
    ]
    choices = [files, series] if all(files) and len(curves) > 1 else [series]
    return next((names for names in choices if len(set(names)) == len(curves)), both)
