"""Many groups' scores, as the rows of a heat map."""

from collections.abc import Callable, Mapping
from functools import partial

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from seqentropy._support.arrays import Floats, divide_or_nan
from seqentropy.plot.captions import group_label
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.spikes import Scores, bin_edges, bins_of, plain_number
from seqentropy.plot.style import GREY, PALE, POSTER_HEIGHT

_CELLS, _MOST_ROWS = 250, 200
_ROW, _LOWEST_ROW = 0.16, 0.088
_NO_DATA = "#E4E4E4"


class HeatMap:
    """Each cell has the highest score of the sites in it or, if variation is dense, their mean."""

    def __init__(
        self,
        groups: Mapping[str, Scores],
        limits: tuple[float, float],
        step: int,
        *,
        is_dense: bool,
        are_windows: bool = False,
        white_label: str = "0",
    ) -> None:
        """`step` is the distance between the scores' places. Windows leave the ends unmeasured."""
        self._colour_of_ends = _NO_DATA if are_windows else "white"
        self._white_label = white_label
        self._limits, self._step, self._is_dense = limits, step, is_dense
        low = min(scores.x.min() for scores in groups.values())
        high = max(scores.x.max() for scores in groups.values())
        self._edges = bin_edges((low - step / 2, high + step / 2), _CELLS, step)
        self._cells = {name: self._summary(scores) for name, scores in groups.items()}
        highest = np.nanmax(np.array(list(self._cells.values())), initial=0) or 1
        self._levels = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(0, highest)
        self._colours = matplotlib.colormaps["YlGnBu"](np.linspace(0.15, 1, len(self._levels) - 1))

    def _summary(self, scores: Scores) -> Floats:
        bins, values, count = (
            bins_of(scores.x, self._edges),
            scores.well_occupied,
            len(self._edges) - 1,
        )
        if self._is_dense:
            known = np.bincount(bins, ~np.isnan(values), count)
            cells = divide_or_nan(np.bincount(bins, np.nan_to_num(values), count), known)
        else:
            cells = np.full(count, np.nan)
            np.fmax.at(cells, bins, values)
        # Between genes, or between variable sites, nothing is missing.
        return np.where(np.bincount(bins, minlength=count), cells, 0)

    def fitted_tracks(
        self,
        sizes: Mapping[str, int],
        quantity: str,
        layout: Layout,
        with_annotations: Callable[[list[Track]], list[Track]],
    ) -> list[Track]:
        """Return the tracks around a heat map of all groups, or of the largest that have room."""
        layout.page_height = POSTER_HEIGHT
        layout.legend_heading, layout.legend = self._heading(quantity), self._keys()
        x_label = layout.x_label
        largest = sorted(sizes, key=lambda name: -sizes[name])
        for count in range(min(len(sizes), _MOST_ROWS), 1, -1):
            shown = {name: rows for name, rows in sizes.items() if name in largest[:count]}
            if count < len(sizes):
                layout.x_label = f"{x_label} (the {count} largest of {len(sizes):,} groups)"
            if layout.stretch(tracks := with_annotations([self._track(shown, layout.name_width)])):
                return tracks
        raise layout.too_small("its groups have no room")

    def _heading(self, quantity: str) -> str:
        width = round(self._edges[1] - self._edges[0])
        if width > self._step:
            quantity += f", {'mean' if self._is_dense else 'highest'} in {width:,} positions"
        return f"{quantity}:"

    def _keys(self) -> list[Artist]:
        return [
            Patch(facecolor="white", edgecolor=GREY, label=self._white_label, lw=0.4),
            *(
                Patch(color=colour, label=f"≤ {plain_number(high)}", lw=0)
                for high, colour in zip(self._levels[1:], self._colours, strict=True)
            ),
            Patch(color=_NO_DATA, label="No data", lw=0),
        ]

    def _track(self, rows: Mapping[str, int], name_width: float) -> Track:
        """Return a track of the groups in `rows`, which gives their sizes."""
        names = [group_label(name, size, name_width + 0.3, ", ") for name, size in rows.items()]
        draw = partial(self._draw, np.array([self._cells[name] for name in rows]))
        least = _LOWEST_ROW * len(rows)
        height = max(least, min(_ROW * len(rows), 4))
        return Track(height, draw, self._limits, least, above=0.08, names=names)

    def _draw(self, cells: Floats, ax: Axes) -> None:
        colours = ListedColormap(self._colours).with_extremes(under="white", bad=_NO_DATA)
        levels = BoundaryNorm(np.add(self._levels, 1e-12), colours.N)
        extent = self._edges[0], self._edges[-1], len(cells), 0
        ax.imshow(cells, colours, levels, aspect="auto", interpolation="none", extent=extent)
        ax.hlines(range(1, len(cells)), *self._limits, color=PALE, linewidth=0.3)
        ax.set(xlim=self._limits, ylim=(len(cells), 0), facecolor=self._colour_of_ends)
        ax.spines[:].set(visible=True, color=GREY, linewidth=0.4)
