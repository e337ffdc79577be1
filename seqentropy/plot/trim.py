"""What trimming removed from an alignment, and why."""

from functools import partial
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from seqentropy._support.arrays import Bools, Floats
from seqentropy.alignment.trim import TrimmedAlignment
from seqentropy.plot.captions import title_of
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.layout import Layout, Track, with_x_axis
from seqentropy.plot.spikes import Scores, draw_spikes, tick_label_width, value_axis
from seqentropy.plot.style import BLUE, INK, ORANGE, styled


@styled
def trim(
    trimmed: TrimmedAlignment, *, ax: Axes | None = None, **options: Unpack[FigureOptions]
) -> Figure:
    """Draw each column's share of gaps, and its entropy if that was limited, with what was removed.

    Parameters
    ----------
    trimmed
        From `trim`, or any piece from `stream_trim`.
    ax
        Draw within these axes, instead of on a new figure.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> trimmed = se.trim(se.read_alignment("data/globins.sto"), max_gaps=0.5)
    >>> se.plot.trim(trimmed).savefig("trimmed.pdf")
    """
    profile = trimmed.profile
    x, is_kept = profile.column.astype(np.float64), np.isin(profile.column, trimmed.kept)
    limits = x[0] - 0.5, x[-1] + 0.5
    layout = Layout(ax, options, title_of(profile))
    layout.x_label = "Alignment column before trimming"
    layout.legend += [
        Patch(color=BLUE, lw=0, label=f"Kept ({is_kept.sum():,})"),
        Patch(color=ORANGE, lw=0, label=f"Removed ({(~is_kept).sum():,})"),
        Line2D([], [], color=INK, lw=0.6, ls="--", label="Limit"),
    ]
    panels = {
        "Gaps and missing (share)": (1 - profile.counted / profile.rows, trimmed.max_gaps, 1.0)
    }
    if (limit := trimmed.max_entropy) is not None:
        panels["Entropy (bits)"] = profile.entropy, limit, np.nanmax(profile.entropy, initial=limit)
    tracks = [
        Track(
            1.1,
            partial(_draw_values, x, values, is_kept, limit, top),
            limits,
            0.4,
            above=0.1,
            tick_width=tick_label_width(top),
            y_label=y_label,
        )
        for y_label, (values, limit, top) in panels.items()
    ]
    tracks.append(
        Track(0.1, partial(_draw_runs, x, is_kept), limits, above=0.06, names=["Columns"])
    )
    layout.fit_left_margin(tracks)
    return layout.draw(with_x_axis(tracks))


def _draw_values(
    x: Floats, values: Floats, is_kept: Bools, limit: float, top: float, ax: Axes
) -> None:
    value_axis(ax, top, with_names=False)
    for chosen, colour in [(~is_kept, ORANGE), (is_kept, BLUE)]:
        draw_spikes(ax, Scores(x, np.where(chosen, values, np.nan)), colour)
    ax.axhline(limit, color=INK, lw=0.6, ls="--")


def _draw_runs(x: Floats, is_kept: Bools, ax: Axes) -> None:
    """A removed column has an outline, so that it shows even in a genome."""
    starts, stops = np.flatnonzero(np.diff(np.pad(~is_kept, 1))).reshape(-1, 2).T
    ax.set(facecolor=BLUE, ylim=(0, 1))
    ax.broken_barh(
        list(zip(x[starts] - 0.5, stops - starts, strict=True)), (0, 1), color=ORANGE, lw=0.15
    )
