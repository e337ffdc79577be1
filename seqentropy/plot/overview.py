"""The tracks of an overview: scores, groups, genes and coverage along one alignment."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from seqentropy._support.arrays import Floats
from seqentropy.alignment.codons import Codons
from seqentropy.alignment.profile import Profile
from seqentropy.plot.captions import group_label, position_label, site_name
from seqentropy.plot.features import Box, box_track, gene_boxes
from seqentropy.plot.heat_map import HeatMap
from seqentropy.plot.layout import Layout, Track, with_x_axis
from seqentropy.plot.secondary_structure import structure_track
from seqentropy.plot.sites import (
    SiteResult,
    by_group,
    occupancy,
    positions_of,
    row_counts,
)
from seqentropy.plot.spikes import PALE_INK, Scores, ScoreStyle, bin_edges, bins_of
from seqentropy.plot.style import INK, LABEL, score_label, with_unit

_MOST_GROUP_PANELS = 6
_COVERED, _NOT_MEASURED = "#B4BDC4", "#F0F0F0"


class Overview:
    """One result along its positions."""

    def __init__(self, result: SiteResult, score: str, *, by_codon: bool = False) -> None:
        self.result, self._score = result, score
        self._groups = by_group(result)
        self._sites = sites = next(iter(self._groups.values()))
        self.features: Sequence[Box] = ()
        self.genes = gene_boxes(result.genes)
        self.x_label = position_label(result.numbering)
        self._x, self._step = positions_of(sites, by_codon=by_codon), 1
        if isinstance(sites, Codons) and by_codon:
            self.genes = []
            self.x_label = position_label(dataclasses.replace(result.numbering, gene=sites.gene[0]))
        elif isinstance(sites, Codons):
            self._step = 3
        self.x_note = " (variable sites only)" if result.variable_only else ""
        self._depth = (sites.counted + sites.gaps).astype(np.float64)
        self.deepest = float(self._depth.max())
        # An amplicon's reads cover little of the genes that are listed.
        shown = self._x[self._depth > 0] if result.info.is_reads and self.deepest else self._x
        # The first and last of the variable sites have spikes, which must clear the axis.
        margin = 0.5 + (np.ptp(shown) / 100 if result.variable_only else 0)
        self.limits = shown.min() - margin, shown.max() + margin
        self.scores = self._scores_of(sites)
        if isinstance(result, Profile) and result.k > 1 and score != "conservation":
            score = f"{result.k}-mer {score}"
        elif isinstance(result, Codons) and score == "entropy":
            score = "amino-acid entropy"
        self._y_label = score_label(score, result.base)

    @property
    def span(self) -> float:
        return float(self.limits[1] - self.limits[0])

    @property
    def unit(self) -> str:
        """What the x axis counts."""
        return "codons" if self.x_label.startswith("Codon") else "positions"

    def tracks(self, layout: Layout) -> list[Track]:
        """Return the tracks of a figure that shows this result and no other."""
        layout.x_label = self.x_label + self.x_note
        scores_by_group = {name: self._scores_of(group) for name, group in self._groups.items()}
        style = ScoreStyle.shared_by(list(scores_by_group.values()), self.span, self.unit)
        if self.result.group is None:
            layout.legend += style.legend
            return self.fitted_tracks([self.score_track(style, height=1.8)], layout)
        divergence = self._divergence_track()
        if len(scores_by_group) <= _MOST_GROUP_PANELS:
            layout.legend = style.legend
            panels = [
                dataclasses.replace(
                    style.track(scores, None, self.limits, self._y_label, height=0.6),
                    least_height=0.25,
                    above=0.1,
                    names=[group_label(name, self.result.group_rows[name], layout.name_width)],
                )
                for name, scores in scores_by_group.items()
            ]
            if layout.stretch(tracks := self.fitted_tracks([divergence, *panels], layout)):
                return tracks
        heat_map = HeatMap(
            scores_by_group,
            self.limits,
            self._step,
            is_dense=bool(style.window),
            white_label="0, or no gene" if self._step == 3 else "0",
        )
        sizes = {name: self.result.group_rows[name] for name in self._groups}
        return heat_map.fitted_tracks(
            sizes, self._y_label, layout, lambda own: self.fitted_tracks([divergence, *own], layout)
        )

    def fitted_tracks(self, tracks: list[Track], layout: Layout) -> list[Track]:
        """Set the layout's margin for these tracks, and return them with their surroundings."""
        coverage = self.coverage_tracks()
        layout.fit_left_margin([*tracks, *coverage])
        return self.with_annotations(tracks, coverage, max(layout.track_width, 0.1))

    def with_annotations(
        self, tracks: list[Track], coverage: list[Track], inches: float
    ) -> list[Track]:
        """Put features above the tracks, and genes, the coverage and the numbers below."""
        above = box_track(self.features, self.limits, inches, names_above=True)
        if isinstance(self._sites, Profile):
            above += structure_track(self._sites, self._x, self.limits)
        genes = box_track(self.genes, self.limits, inches, names_above=False)
        return with_x_axis([*above, *tracks, *genes, *coverage])

    def score_track(self, style: ScoreStyle, height: float) -> Track:
        names = None if style.window else self._namer(self._score)
        return style.track(self.scores, names, self.limits, self._y_label, height)

    def coverage_tracks(self) -> list[Track]:
        """Return the track of coverage, or none if only the variable sites are known."""
        if self.result.variable_only:
            return []
        if self.result.info.is_reads:
            height, draw, name, numbers = 0.26, self._draw_depth, "Depth", 0.3
        else:
            height, draw, name, numbers = 0.2, self._draw_coverage, "Coverage\n(%)", 0.24
        return [Track(height, draw, self.limits, above=0.1, names=[name], tick_width=numbers)]

    def _scores_of(self, group: SiteResult) -> Scores:
        return Scores(self._x, getattr(group, self._score), occupancy(group), group.variable_only)

    def _namer(self, score: str) -> Callable[[int], str]:
        return partial(site_name, list(self._groups.values()), score, with_gene=self._step == 3)

    def _divergence_track(self) -> Track:
        assert self._sites.divergence is not None
        # A site that one whole group lacks is no less divergent for that.
        fullest = np.max([occupancy(group) for group in self._groups.values()], axis=0)
        scores = Scores(self._x, self._sites.divergence, fullest, self.result.variable_only)
        style = ScoreStyle.for_peaks(scores, self.span, self.unit)
        style = dataclasses.replace(style, colour=INK, pale_colour=PALE_INK)
        y_label = with_unit("Divergence", self.result.base)
        track = style.track(scores, self._namer("divergence"), self.limits, y_label, height=1)
        if style.window:  # the legend is that of the groups
            heading = f"Line: {style.mean_label.lower()}"
            track = dataclasses.replace(track, above=0.17, heading=heading)
        return dataclasses.replace(track, least_height=0.5)

    def _draw_coverage(self, ax: Axes) -> None:
        groups = self._groups.values()
        shares = sum(x.counted for x in groups) / np.maximum(sum(map(row_counts, groups)), 1)
        least, edges = self._least_by_pixel(100 * shares)
        ax.stairs(np.nan_to_num(least), edges, fill=True, color=_COVERED, linewidth=0)
        ax.stairs(100 * np.isnan(least), edges, fill=True, color=_NOT_MEASURED, linewidth=0)
        ax.set_ylim(0, 100)
        ax.set_yticks([0, 100], ["0", "100"], size=LABEL)
        ax.spines["left"].set_visible(True)

    def _draw_depth(self, ax: Axes) -> None:
        """The scale is logarithmic, with a tick for each power of ten."""
        least, edges = self._least_by_pixel(self._depth)
        ax.stairs(np.log10(np.fmax(least, 1)), edges, fill=True, color=_COVERED, linewidth=0)
        top = math.ceil(math.log10(max(self.deepest, 10)))
        highest = f"{10**top:,}" if top < 4 else f"{10 ** (top - 3):,}k"
        ax.set_ylim(0, top)
        ax.set_yticks(range(top + 1), ["1", *[""] * (top - 1), highest], size=LABEL)
        ax.spines["left"].set_visible(True)

    def _least_by_pixel(self, values: Floats) -> tuple[Floats, Floats]:
        """Return the least value under each pixel, so that no dropout is lost, and their edges."""
        is_shown = (self.limits[0] < self._x) & (self._x < self.limits[1])
        if isinstance(self._sites, Profile) and self.result.numbering.reference:
            is_shown &= ~np.isnan(self._sites.position)
        elif isinstance(self._sites, Profile):  # a column of mostly gaps is a few rows' insertion
            is_shown &= sum(x.counted - x.gaps for x in self._groups.values()) >= 0
        edges = bin_edges(self.limits, 800, self._step)
        least = np.full(len(edges) - 1, np.nan)
        np.fmin.at(least, bins_of(self._x[is_shown], edges), values[is_shown])
        return least, edges
