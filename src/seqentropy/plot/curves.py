"""Entropy against scale."""

import itertools
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seqentropy.plot.style import (
    BLUE,
    COLOURS,
    GREY,
    MARKERS,
    literal,
    note_nothing,
    panel,
    side_legend,
    styled,
    whole_ticks,
    with_unit,
)
from seqentropy.series.multiscale import Curve

_MOST_NAMED = 16


@styled
def multiscale(
    curves: Curve | Iterable[Curve], *, labels: Sequence[str] | None = None, ax: Axes | None = None
) -> Figure:
    """Draw each series' curve, with a band of two SD around the mean of its shuffles.

    A value that is not finite leaves a gap. `labels` replace the series' own names.
    """
    curves = [curves] if isinstance(curves, Curve) else list(curves)
    named = len(curves) <= _MOST_NAMED
    figure, ax = panel(ax, 5.8 if 1 < len(curves) <= _MOST_NAMED else 4.4, 3.1)
    handles: list[Artist] = []
    for curve, colour, marker in zip(curves, itertools.cycle(COLOURS), itertools.cycle(MARKERS)):
        look: dict[str, Any] = (
            {"color": colour, "marker": marker, "ms": 3.2}
            if named
            else {"color": BLUE, "alpha": 0.35, "marker": ".", "ms": 1.5}
        )
        finite = np.where(np.isfinite(curve.entropy), curve.entropy, np.nan)
        handles += ax.plot(curve.scale, finite, linewidth=1, clip_on=False, **look)
        if curve.shuffled_mean is not None and curve.shuffled_sd is not None:
            mean = np.where(np.isfinite(curve.shuffled_mean), curve.shuffled_mean, np.nan)
            reach = 2 * np.nan_to_num(curve.shuffled_sd)
            ax.fill_between(
                curve.scale,
                mean - reach,
                mean + reach,
                color=look["color"] if len(curves) > 1 else GREY,
                alpha=0.25,
                linewidth=0.8,
            )
    names = [literal(name, 30) for name in labels or _names(curves)]
    if len(curves) == 1 or not named:
        ax.set_title(names[0] if named else f"{len(curves):,} series")
        handles, names = [], []
    if any(curve.shuffled_mean is not None for curve in curves):
        handles.append(Patch(color=GREY, alpha=0.25))
        names.append("Shuffled (mean ± 2 SD)")
    if len(handles) == 1:
        ax.legend(handles, names, loc="lower right")
    elif handles:
        side_legend(ax, handles, names)
    if not any(np.isfinite(curve.entropy).any() for curve in curves):
        note_nothing(ax, "No finite value")
    first, top = curves[0], max(int(curve.scale.max()) for curve in curves)
    quantity = f"{first.measure.replace('-', ' ').capitalize()} entropy"
    method = {"coarse": "", "composite": ", composite", "refined": ", refined composite"}[
        first.method
    ]
    ax.set(xlabel=f"Scale (points per block){method}", ylabel=with_unit(quantity, first.base))
    ax.set(
        xlim=(0, top + max(0.5, 0.025 * top)),
        ylim=(min(ax.dataLim.y0, 0), 1.08 * max(ax.dataLim.y1, 0.1)),
    )
    whole_ticks(ax.xaxis)
    return figure


def _names(curves: list[Curve]) -> list[str]:
    """Name the curves by whatever tells them apart: series, file, or both."""
    series = [curve.series[0] for curve in curves]
    files = [PurePath(curve.file[0] or "").name for curve in curves]
    both = [
        f"{curve.file[0] or number}: {curve.series[0]}" for number, curve in enumerate(curves, 1)
    ]
    choices = [files, series] if all(files) and len(curves) > 1 else [series]
    return next((names for names in choices if len(set(names)) == len(curves)), both)
