"""Entropy along each record."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from seqentropy.alphabet import DNA
from seqentropy.errors import InputError
from seqentropy.plot.style import (
    BLUE,
    PAGE_WIDTH,
    SKY,
    Page,
    literal,
    note_nothing,
    panel,
    styled,
    whole_ticks,
    with_unit,
)
from seqentropy.sequence.overviews import Track, Tracks
from seqentropy.sequence.windows import Windows


@styled
def windows(result: Windows | Iterable[Windows] | Tracks, *, ax: Axes | None = None) -> Figure:
    """Draw a track for each record or region, the 24 longest at most. `ax` takes a single one.

    Where windows outnumber pixels, a band spans their least and greatest value, around the mean.
    """
    tracks = (
        result
        if isinstance(result, Tracks)
        else Tracks([result] if isinstance(result, Windows) else result)
    )
    shown, sliding = list(tracks), tracks.sliding
    if ax and len(shown) > 1:
        raise InputError(f"One ax cannot take {len(shown)} tracks.")
    columns = 1 if len(shown) <= 6 else 2 if len(shown) <= 14 else 3
    if len(shown) <= 1:
        figure, ax = panel(ax, PAGE_WIDTH, 2.4)
        axes = [ax]
    else:
        rows = math.ceil(len(shown) / columns)
        figure = Page((PAGE_WIDTH, 0.6 + 1.1 * rows), layout="constrained")
        axes = list(figure.subplots(rows, columns, sharey=True).flat)
    if not (shown and sliding):
        note_nothing(axes[0], "No windows")
        return figure
    unit, letters = ("bp", "bases") if sliding.alphabet == DNA else ("residues", "residues")
    longest = max(track.end for track in shown)
    scale, unit = (
        (1e6, "Mb")
        if longest >= 2e6
        else (1e3, "kb")
        if longest >= 2e4 and unit == "bp"
        else (1, unit)
    )
    banded = [
        _draw(own, track, scale, 100 // columns, 9 // columns)
        for own, track in zip(axes, shown, strict=False)
    ]
    for own in axes[len(shown) :]:
        own.set_visible(False)
    axes[0].set_ylim(bottom=max(axes[0].get_ylim()[0], -0.02))
    notes = [f"Windows of {sliding.window:,} {letters}, step {sliding.step:,}"]
    notes += [f"{sliding.k}-mers"] * (sliding.k > 1) + ["mean and range"] * any(banded)
    notes += [f"the {len(shown)} longest of {tracks.records:,} records"] * (
        len(shown) < tracks.records
    )
    x_label, y_label = f"Position ({unit})", with_unit("Entropy", sliding.base)
    if len(shown) == 1:
        axes[0].set(xlabel=x_label, ylabel=y_label)
        axes[0].set_title(literal(shown[0].name, 45), size=8)
        axes[0].set_title("; ".join(notes), loc="right", size=7)
    else:
        figure.supxlabel(x_label)
        figure.supylabel(y_label)
        figure.suptitle("; ".join(notes), size=8)
    return figure


def _draw(ax: Axes, track: Track, scale: float, title_length: int, ticks: int) -> bool:
    """Draw one track, and say whether it needed a band."""
    x, mean, least, most = track.curves()
    if banded := bool((least < most).any()):
        ax.fill_between(x, least, most, color=SKY, linewidth=0.3, step="mid")
    ax.plot(x, mean, color=BLUE, linewidth=0.6 if banded else 0.9)
    known = np.pad(~np.isnan(mean), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    ax.plot(x[alone], mean[alone], "o", color=BLUE, ms=2.5)
    if not known.any():
        note_nothing(ax, "No value")
    ax.set_xlim(track.start, track.end)
    ax.set_title(literal(track.name, title_length), size=7.5, pad=3)
    whole_ticks(ax.xaxis, ticks)
    ax.xaxis.set_major_formatter(FuncFormatter(lambda position, _: f"{position / scale:,.10g}"))
    return banded
