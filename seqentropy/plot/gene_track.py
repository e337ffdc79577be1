"""Genes as arrows, in as few lanes as their overlaps allow."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon

from seqentropy.alignment.genes import Gene, Part
from seqentropy.plot.labels import spread
from seqentropy.plot.style import BLUE, GREY, SKY, literal, text_inches

_LANE, _ARROWHEAD, _LINE_OF_TEXT = 0.14, 0.05, 0.12
_TYPE_SIZE = 6.5
_MOST_HANGING = 45


class _Placed(NamedTuple):
    gene: Gene
    name: str
    x: float
    """The middle of its longest part, where the name goes."""
    y: float
    name_fits: bool


class GeneTrack:
    """Heights are in inches, downwards. A name that does not fit inside its arrow hangs below."""

    def __init__(self, genes: Sequence[Gene], limits: tuple[float, float], inches: float) -> None:
        self._limits, self._per_inch = limits, (limits[1] - limits[0]) / inches
        self._lane_ends: list[float] = []
        spans = (
            (min(x.first for x in gene.parts), max(x.last for x in gene.parts), gene)
            for gene in genes
        )
        self._placed = [
            self._place(gene, max(first, limits[0]), min(last, limits[1]))
            for first, last, gene in sorted(spans, key=lambda span: span[0])
            if last >= limits[0] and first <= limits[1]
        ]
        hanging = sorted((x for x in self._placed if not x.name_fits), key=lambda placed: placed.x)
        self._hanging = hanging if len(hanging) <= _MOST_HANGING else []
        self._floor = len(self._lane_ends) * _LANE
        drops = (text_inches(placed.name, _TYPE_SIZE) + 0.2 for placed in self._hanging)
        self.height = self._floor + max(drops, default=0)

    def _place(self, gene: Gene, first: float, last: float) -> _Placed:
        unseen_overlap = 0.005 * self._per_inch
        free = (lane for lane, end in enumerate(self._lane_ends) if end <= first + unseen_overlap)
        lane = next(free, len(self._lane_ends))
        self._lane_ends[lane : lane + 1] = [last]
        name = literal(gene.name, 14)
        part = max(gene.parts, key=lambda part: min(part.last, last) - max(part.first, first))
        left, right = max(part.first, first), min(part.last, last)
        fits = text_inches(name, _TYPE_SIZE) + _ARROWHEAD < (right - left) / self._per_inch
        return _Placed(gene, name, (left + right) / 2, (lane + 0.5) * _LANE, fits)

    def draw(self, ax: Axes) -> None:
        ax.set(ylim=(ax.bbox.height / ax.figure.dpi + 0.03, 0), yticks=[], ylabel="Genes")
        ax.spines["left"].set_visible(False)
        for placed in self._placed:
            for before, after in itertools.pairwise(placed.gene.parts):
                if (after.first < before.first) == before.minus:  # else the origin lies between
                    ax.plot(
                        [before.first, after.first], [placed.y] * 2, color=GREY, lw=0.4, zorder=0
                    )
            for part in placed.gene.parts:
                ax.add_patch(self._box(part, placed.y, pointed=part is placed.gene.parts[-1]))
            if placed.name_fits:
                ax.text(
                    placed.x,
                    placed.y,
                    placed.name,
                    size=_TYPE_SIZE,
                    ha="center",
                    va="center_baseline",
                )
        self._draw_hanging_names(ax)

    def _box(self, part: Part, y: float, *, pointed: bool) -> Polygon:
        tail, tip = (part.last, part.first) if part.minus else (part.first, part.last)
        head = min(abs(tip - tail), _ARROWHEAD * self._per_inch) if pointed else 0
        neck = tip + head if part.minus else tip - head
        ys = y + 0.43 * _LANE * np.array([-1, -1, 0, 1, 1])
        return Polygon(
            np.column_stack([[tail, neck, tip, neck, tail], ys]), fc=SKY, ec=BLUE, lw=0.4
        )

    def _draw_hanging_names(self, ax: Axes) -> None:
        wanted = np.array([placed.x for placed in self._hanging])
        centres = spread(
            wanted, np.full(len(wanted), _LINE_OF_TEXT * self._per_inch), *self._limits
        )
        for placed, centre in zip(self._hanging, centres, strict=True):
            leader = (
                [placed.x, placed.x, centre],
                [placed.y, self._floor + 0.02, self._floor + 0.12],
            )
            ax.plot(*leader, color=GREY, lw=0.4, zorder=0)
            ax.text(
                centre,
                self._floor + 0.14,
                placed.name,
                size=_TYPE_SIZE,
                rotation=90,
                ha="center",
                va="top",
            )
