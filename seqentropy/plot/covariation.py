"""The covariation of all pairs of columns."""

import math
from typing import Unpack

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from seqentropy._support.arrays import Floats, Ints
from seqentropy.alignment.covariation import Covariation
from seqentropy.errors import plural
from seqentropy.plot.captions import position_label, title_of
from seqentropy.plot.figure_options import FigureOptions, figure_inches
from seqentropy.plot.style import (
    GREY,
    SMALL,
    add_title,
    inches_of,
    panel,
    styled,
    text_inches,
    with_unit,
    wrapped,
)

_CELLS_PER_INCH = 200


@styled
def covariation(
    pairs: Covariation, *, ax: Axes | None = None, **options: Unpack[FigureOptions]
) -> Figure:
    """Draw the corrected mutual information of all pairs of columns, with a grey diagonal.

    Parameters
    ----------
    pairs
        From `covariation`. Every pair is drawn, whichever rows the table keeps.
    ax
        Draw in these axes, instead of on a new figure.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> pairs = se.covariation(se.read_alignment("data/globins.sto"))
    >>> se.plot.covariation(pairs, size="single").savefig("pairs.pdf")
    """
    width, _ = figure_inches(options, 5.2, 0)
    figure, ax = panel(ax, width, width - 0.6, options)
    side = max(min(inches_of(ax)) - 0.3, 0.5)
    columns, values = pairs.grid
    cells, far_edge = _strongest_by_block(values, int(side * _CELLS_PER_INCH))
    colours = matplotlib.colormaps["Blues"].with_extremes(under="white", bad=GREY)
    image = ax.imshow(cells, colours, interpolation="none", extent=(-0.5, far_edge, far_edge, -0.5))
    image.set_clim(0, np.nanmax(values, initial=0) or 1)
    scale = figure.colorbar(image, cax=ax.inset_axes((1.04, 0.1, 0.04, 0.8)), extend="min")
    scale.set_label(wrapped(with_unit("Mutual information less APC", pairs.base), side), size=SMALL)
    ticks = _ticks(pairs.numbering.coordinates_of(columns - 1), side)
    label = wrapped(position_label(pairs.numbering), side)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(ticks, pairs.numbering.labels(columns[ticks] - 1))
        axis.set_label_text(label, size=SMALL)
    if left_out := int(np.ptp(columns)) + 1 - len(columns):
        ax.set_xlabel(f"{label}\n({plural(left_out, 'gappy column')} left out)", size=SMALL)
    ax.tick_params(labelsize=SMALL)
    ax.spines[:].set_visible(True)
    add_title(ax, title_of(pairs), options)
    return figure


def _strongest_by_block(values: Floats, most_cells: int) -> tuple[Floats, float]:
    """Where cells would be smaller than pixels, a strong pair must not be averaged away."""
    block = math.ceil(len(values) / most_cells)
    edges = np.arange(0, len(values), block)
    cells = np.fmax.reduceat(np.fmax.reduceat(values, edges, axis=0), edges, axis=1)
    np.fill_diagonal(cells, np.nan)
    return cells, len(edges) * block - 0.5


def _ticks(positions: Floats, inches: float) -> Ints:
    """Tick round positions or, if too few of those were kept, evenly spaced columns."""
    widest = text_inches(f"{np.nanmax(positions, initial=0):.0f}")
    # The numbers of the y axis take their room from the map.
    inches, apart = inches - max(widest - 0.25, 0), max(1.5 * widest, 0.3)
    most = int(np.clip(inches / max(0.45, apart), 2, 9))
    known = np.nan_to_num(positions, nan=np.nanmax(positions, initial=0))
    locator = MaxNLocator(most, integer=True, steps=[1, 2, 5, 10])
    ticks = np.flatnonzero(np.isin(positions, locator.tick_values(known.min(), known.max())))
    # Columns that were left out bring round positions closer than their labels allow.
    if len(ticks) > 1 and np.diff(ticks).min() * inches / len(positions) > apart:
        return ticks
    return np.unique(np.linspace(0, len(known) - 1, min(most, 5)).astype(np.int64))
