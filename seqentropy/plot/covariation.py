"""The covariation of all pairs of columns."""

import math

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from seqentropy._support.arrays import Floats, Ints
from seqentropy.alignment.covariation import Covariation
from seqentropy.errors import plural
from seqentropy.plot.style import panel, styled, with_unit
from seqentropy.plot.wrapping import position_label, title_of

_MOST_CELLS = 900


@styled
def covariation(pairs: Covariation, *, ax: Axes | None = None) -> Figure:
    """Draw the corrected mutual information of all pairs, with a blank diagonal."""
    figure, ax = panel(ax, 5.2, 4.4)
    columns, values = pairs.grid
    cells, far_edge = _strongest_by_block(values)
    colours = matplotlib.colormaps["viridis"].with_extremes(bad="white")
    image = ax.imshow(cells, colours, interpolation="none", extent=(-0.5, far_edge, far_edge, -0.5))
    image.set_clim(0, np.nanmax(values, initial=0) or 1)
    scale = figure.colorbar(image, ax=ax, shrink=0.8, extend="min")
    scale.set_label(with_unit("Mutual information less APC", pairs.base))
    ticks = _ticks(pairs.numbering.coordinates[columns - 1])
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(ticks, pairs.numbering.labels()[columns[ticks] - 1])
        axis.set_label_text(position_label(pairs.numbering))
    if left_out := int(np.ptp(columns)) + 1 - len(columns):
        ax.set_xlabel(f"{ax.get_xlabel()}\n({plural(left_out, 'gappy column')} left out)")
    ax.set_title(title_of(pairs))
    ax.spines[:].set_visible(True)
    return figure


def _strongest_by_block(values: Floats) -> tuple[Floats, float]:
    """Where cells would be smaller than pixels, a strong pair must not be averaged away."""
    block = math.ceil(len(values) / _MOST_CELLS)
    edges = np.arange(0, len(values), block)
    cells = np.fmax.reduceat(np.fmax.reduceat(values, edges, axis=0), edges, axis=1)
    np.fill_diagonal(cells, np.nan)
    return cells, len(edges) * block - 0.5


def _ticks(positions: Floats) -> Ints:
    """Tick round positions or, if too few of those were kept, five evenly spaced columns."""
    known = np.nan_to_num(positions, nan=np.nanmax(positions, initial=0))
    locator = MaxNLocator(9, integer=True, steps=[1, 2, 5, 10])
    ticks = np.flatnonzero(np.isin(positions, locator.tick_values(known.min(), known.max())))
    return (
        ticks if len(ticks) > 2 else np.unique(np.linspace(0, len(known) - 1, 5).astype(np.int64))
    )
