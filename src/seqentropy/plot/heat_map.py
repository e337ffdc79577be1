"""The covariation of all pairs of columns."""

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from seqentropy.alignment.pairs import Covariation
from seqentropy.errors import plural
from seqentropy.plot.style import panel, styled, with_unit
from seqentropy.plot.wrapping import position_label, title_of


@styled
def covariation(pairs: Covariation, *, ax: Axes | None = None) -> Figure:
    """Draw the corrected mutual information of all pairs, with a blank diagonal."""
    figure, ax = panel(ax, 5.2, 4.4)
    columns, values = pairs.grid
    colours = matplotlib.colormaps["viridis"].with_extremes(bad="white")
    top = np.nanmax(values, initial=0) or 1
    # Where cells are smaller than pixels, the strongest of each block must not be averaged away.
    block = -(-len(values) // 900)
    edges = np.arange(0, len(values), block)
    shown = np.fmax.reduceat(np.fmax.reduceat(values, edges, axis=0), edges, axis=1)
    np.fill_diagonal(shown, np.nan)
    far = len(edges) * block - 0.5
    image = ax.imshow(
        shown, colours, vmin=0, vmax=top, interpolation="none", extent=(-0.5, far, far, -0.5)
    )
    figure.colorbar(
        image,
        ax=ax,
        shrink=0.8,
        extend="min",
        label=with_unit("Mutual information less APC", pairs.base),
    )
    positions = pairs.numbering.coordinates[columns - 1]
    round_ones = MaxNLocator(9, integer=True, steps=[1, 2, 5, 10]).tick_values(
        np.nanmin(positions, initial=1e15), np.nanmax(positions, initial=0)
    )
    ticks = np.flatnonzero(np.isin(positions, round_ones))
    ticks = (
        ticks
        if len(ticks) > 2
        else np.unique(np.linspace(0, len(columns) - 1, 5).round().astype(int))
    )
    names = pairs.numbering.labels()[columns[ticks] - 1]
    left_out = int(np.ptp(columns)) + 1 - len(columns)
    label = position_label(pairs.numbering)
    ax.set_xticks(ticks, names)
    ax.set_yticks(ticks, names)
    ax.set(
        xlabel=label + f"\n({plural(left_out, 'gappy column')} left out)" * bool(left_out),
        ylabel=label,
        title=title_of(pairs),
    )
    ax.spines[:].set_visible(True)
    return figure
