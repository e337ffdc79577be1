"""Entropy along each record."""

import math
from collections.abc import Iterable, Iterator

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
from seqentropy.sequence.windows import WindowOptions, Windows


@styled
def windows(result: Windows | Iterable[Windows] | Tracks, *, ax: Axes | None = None) -> Figure:
    """Draw a track for each record or region, the 24 longest at most. `ax` takes a single one.

    Where windows outnumber pixels, a band spans their least and greatest value, around the mean.
    """
    if not isinstance(result, Tracks):
        result = Tracks([result] if isinstance(result, Windows) else result)
    tracks, sliding = list(result), result.sliding
    figure, axes, columns = _panels(len(tracks), ax)
    if not (tracks and sliding):
        note_nothing(axes[0], "No windows")
        return figure
    scale, unit = _length_unit(max(track.end for track in tracks), sliding)
    for own, track in zip(axes, tracks, strict=True):
        _draw(own, track, scale, columns)
    axes[0].set_ylim(bottom=max(axes[0].get_ylim()[0], -0.02))
    x_label, y_label = f"Position ({unit})", with_unit("Entropy", sliding.base)
    caption = "; ".join(_notes(tracks, result.records, sliding))
    if len(tracks) == 1:
        axes[0].set(xlabel=x_label, ylabel=y_label)
        axes[0].set_title(literal(tracks[0].name, 45), size=8)
        axes[0].set_title(caption, loc="right", size=7)
    else:
        figure.supxlabel(x_label)
        figure.supylabel(y_label)
        figure.suptitle(caption, size=8)
    return figure


def _panels(count: int, ax: Axes | None) -> tuple[Figure, list[Axes], int]:
    """Return a figure, a panel for each track, and how many stand side by side."""
    if count <= 1:
        figure, ax = panel(ax, PAGE_WIDTH, 2.4)
        return figure, [ax], 1
    if ax:
        raise InputError(f"One ax cannot take {count} tracks.")
    columns = 1 if count <= 6 else 2 if count <= 14 else 3
    rows = math.ceil(count / columns)
    figure = Page((PAGE_WIDTH, 0.6 + 1.1 * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, sharey=True).flat)
    for spare in axes[count:]:
        spare.set_visible(False)
    return figure, axes[:count], columns


def _length_unit(longest: int, sliding: WindowOptions) -> tuple[float, str]:
    if sliding.alphabet != DNA:
        return 1, "residues"
    return (1e6, "Mb") if longest >= 2e6 else (1e3, "kb") if longest >= 2e4 else (1, "bp")


def _notes(tracks: list[Track], records: int, sliding: WindowOptions) -> Iterator[str]:
    letters = "bases" if sliding.alphabet == DNA else "residues"
    yield f"Windows of {sliding.window:,} {letters}, step {sliding.step:,}"
    if sliding.k > 1:
        yield f"{sliding.k}-mers"
    if any(track.has_band for track in tracks):
        yield "mean and range"
    if len(tracks) < records:
        yield f"the {len(tracks)} longest of {records:,} records"


def _draw(ax: Axes, track: Track, scale: float, columns: int) -> None:
    x, mean, least, most = track.curves()
    if track.has_band:
        ax.fill_between(x, least, most, color=SKY, linewidth=0.3, step="mid")
    ax.plot(x, mean, color=BLUE, linewidth=0.6 if track.has_band else 0.9)
    known = np.pad(~np.isnan(mean), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    ax.plot(x[alone], mean[alone], "o", color=BLUE, ms=2.5)
    if not known.any():
        note_nothing(ax, "No value")
    ax.set_xlim(track.start, track.end)
    ax.set_title(literal(track.name, 100 // columns), size=7.5, pad=3)
    whole_ticks(ax.xaxis, 9 // columns)
    ax.xaxis.set_major_formatter(FuncFormatter(lambda position, _: f"{position / scale:,.10g}"))
