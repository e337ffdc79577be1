"""Genes, domains and sites as boxes, in as few lanes as their overlaps allow."""

import bisect
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from seqentropy._support.arrays import Floats
from seqentropy.alignment.features import Feature
from seqentropy.alignment.genes import Gene, Part
from seqentropy.alignment.ids import name_of, unversioned
from seqentropy.errors import InputError, plural, quoted_list, warn
from seqentropy.plot.labels import spread_labels
from seqentropy.plot.layout import Track
from seqentropy.plot.sites import SiteResult, are_drawn_by_codon, positions_of
from seqentropy.plot.style import GREY, INK, LABEL, VERMILION, escaped, text_inches

_LANE, _ARROWHEAD, _LEADER, _LINE_OF_TEXT = 0.135, 0.05, 0.07, 0.1
_LONGEST_SHIFT = 0.45
_MOST_LANES, _MOST_OUTLINED = 6, 200
_GENE_COLOUR = "#C6DCEE"
_FEATURE_COLOURS = ("#D5E5F2", "#FBE3B8", "#CDEADF", "#F1D9E6", "#E2E2E2", "#F6F0B5")


class Box(NamedTuple):
    """Something to draw, in the units of the x axis."""

    name: str
    parts: Sequence[tuple[float, float]]
    """Each from its tail to its tip."""
    colour: str
    shape: str = "box"
    """Or "arrow", or "site" for a triangle."""


class _Placed(NamedTuple):
    box: Box
    x: float
    """The middle of its longest part, where the name goes."""
    y: float
    name_fits: bool


def gene_boxes(genes: Iterable[Gene]) -> list[Box]:
    def tail_and_tip(part: Part) -> tuple[float, float]:
        left, right = part.first - 0.5, part.last + 0.5
        return (right, left) if part.minus else (left, right)

    return [
        Box(escaped(gene.name, 14), list(map(tail_and_tip, gene.parts)), _GENE_COLOUR, "arrow")
        for gene in genes
    ]


def feature_boxes(
    features: Sequence[Feature] | None, results: Sequence[SiteResult]
) -> list[list[Box]]:
    """Return the features that lie on each result, of which there must be some."""
    if features is None:
        return [[] for _ in results]
    if isinstance(features, str) or not all(isinstance(x, Feature) for x in features):
        raise InputError("`features` must be what `read_features` returns.")
    sequences = list(dict.fromkeys(feature.sequence for feature in features))
    is_one_sequence = len(sequences) == 1 and len({result.name for result in results}) == 1
    chosen = []
    for result in results:
        names = _names(result.numbering.reference or "") | {result.name, result.numbering.gene}
        chosen.append([x for x in features if is_one_sequence or _names(x.sequence) & names])
    if not any(chosen):
        raise InputError(
            f"`features` describes {quoted_list(sequences)}, and no reference has such a name. "
            "Use `reference` to name the row that they lie on."
        )
    by_codon = are_drawn_by_codon(results)
    positions = (positions_of(result, by_codon=by_codon) for result in results)
    spans = [(x.min(), x.max()) for x in positions]
    inside = [
        [x for x in own if x.last >= low and x.first <= high]
        for own, (low, high) in zip(chosen, spans, strict=True)
    ]
    if not any(inside):
        ends = [end for own in chosen for x in own for end in (x.first, x.last)]
        raise InputError(
            f"`features` lie between {min(ends):,} and {max(ends):,}, and none fits the positions "
            f"{spans[0][0]:,.0f}-{spans[0][1]:,.0f} that are drawn. "
            "Are they numbered as the reference is?"
        )
    # GFF3 has a type for every feature. BED has none, so there a name keeps its colour.
    kinds = dict.fromkeys(x.type or x.name for own in inside for x in own if x.first < x.last)
    colours = dict(zip(kinds, itertools.cycle(_FEATURE_COLOURS), strict=False))
    return [[_feature_box(feature, colours) for feature in own] for own in inside]


def _names(sequence: str) -> set[str]:
    """Return the ways to name a row: whole or by a field between bars, without version or span."""
    fields = [sequence, *name_of(sequence).split("|")]
    return {unversioned(field) for field in fields} - {"", "sp", "tr", "gb", "gi", "ref", "emb"}


def _feature_box(feature: Feature, colours: dict[str, str]) -> Box:
    name = escaped(feature.name or feature.type, 32)
    parts = [(feature.first - 0.5, feature.last + 0.5)]
    if feature.first == feature.last:
        return Box(name, parts, VERMILION, "site")
    return Box(name, parts, colours[feature.type or feature.name])


def box_track(
    boxes: Sequence[Box], limits: tuple[float, float], inches: float, *, names_above: bool
) -> list[Track]:
    """Return a track of the boxes that lie within the limits, or no track if none does."""
    lanes = _Lanes(boxes, limits, inches, names_above)
    names = [] if names_above else ["Genes"]
    return [Track(lanes.height, lanes.draw, limits, names=names)] if lanes.height else []


def _is_free(lane: list[tuple[float, float]], first: float, last: float) -> bool:
    """Say whether a span keeps clear of its neighbours among a lane's sorted spans."""
    at = bisect.bisect(lane, (first, last))
    return all(last <= start or end <= first for start, end in lane[max(at - 1, 0) : at + 1])


class _Lanes:
    """Heights are in inches, away from the data. A name too long for its box has a leader."""

    def __init__(
        self, boxes: Sequence[Box], limits: tuple[float, float], inches: float, names_above: bool
    ) -> None:
        self._limits, self._per_inch = limits, (limits[1] - limits[0]) / inches
        self._names_above = names_above
        self._lanes: list[list[tuple[float, float]]] = []
        self._box_lanes = 0
        inside = [x for x in boxes if np.ptp(np.clip(x.parts, *limits), axis=1).any()]
        # Sites come last, so that they are next to their names.
        inside.sort(key=lambda box: (box.shape == "site", -np.ptp(box.parts)))
        self._placed = [placed for box in inside if (placed := self._place(box))]
        self._left_out = len(inside) - len(self._placed)
        self._floor = len(self._lanes) * _LANE
        outside = (x for x in self._placed if x.box.name and not x.name_fits)
        self._outside = sorted(outside, key=lambda placed: placed.x)
        self._unnamed: list[str] = []
        if len(self._outside) * _LINE_OF_TEXT > inches:  # not even upright names have room
            self._unnamed, self._outside = [placed.box.name for placed in self._outside], []
        widths = np.array([text_inches(x.box.name, LABEL) + 0.06 for x in self._outside])
        wanted = np.array([placed.x for placed in self._outside])
        self._centres = spread_labels(wanted, widths * self._per_inch, *limits)
        shift = np.abs(self._centres - wanted).max(initial=0) / self._per_inch
        self._is_upright = widths.sum() > inches or shift > _LONGEST_SHIFT
        if self._is_upright:
            self._centres = spread_labels(
                wanted, np.full(len(wanted), _LINE_OF_TEXT * self._per_inch), *limits
            )
        self.height = self._floor
        if self._outside:
            self.height += _LEADER + (widths.max() if self._is_upright else _LINE_OF_TEXT)

    def _place(self, box: Box) -> _Placed | None:
        parts = np.sort(np.clip(box.parts, *self._limits))
        # An overlap too small to see, such as a shared stop codon, needs no lane of its own.
        slack = min(0.004 * self._per_inch, np.ptp(parts) / 4)
        first, last = parts.min() + slack, parts.max() - slack
        is_site = box.shape == "site"
        lane = self._box_lanes if is_site else 0
        while lane < len(self._lanes) and not _is_free(self._lanes[lane], first, last):
            lane += 1
        if not is_site:
            self._box_lanes = min(max(self._box_lanes, lane + 1), _MOST_LANES)
        if lane >= (_MOST_LANES + 1 if is_site else _MOST_LANES):
            return None
        if lane == len(self._lanes):
            self._lanes.append([])
        bisect.insort(self._lanes[lane], (first, last))
        left, right = parts[np.ptp(parts, axis=1).argmax()]
        room = (right - left) / self._per_inch - 0.03
        if box.shape == "arrow":
            room -= _ARROWHEAD / 2
        fits = not is_site and room > 0 and text_inches(box.name, LABEL) < room
        if not fits and self._names_above and np.ptp(parts) < np.ptp(box.parts) / 3:
            box = box._replace(name="")  # the row that has the rest of it names it
        return _Placed(box, (left + right) / 2, (lane + 0.5) * _LANE, fits)

    def draw(self, ax: Axes) -> None:
        if self._left_out:
            crowded = f"more than {_MOST_LANES} overlap"
            warn(f"the figure leaves out {plural(self._left_out, 'feature')}, where {crowded}.")
        if self._unnamed:
            warn(
                f"the figure has no room to name {quoted_list(self._unnamed, most=3)}. "
                "Draw fewer positions, or choose a wider `size`."
            )
        ax.set_ylim((0, self.height) if self._names_above else (self.height, 0))
        outlines, colours, lines = [], [], []
        for box, x, y, name_fits in self._placed:
            for (tail, tip), (following, _) in itertools.pairwise(box.parts):
                if (following > tail) == (tip > tail):  # else the origin lies between them
                    lines.append([(tip, y), (following, y)])
            for index, (tail, tip) in enumerate(box.parts, 1):
                is_last = index == len(box.parts)
                outlines.append(self._outline(tail, tip, y, box.shape if is_last else "box"))
                colours.append(box.colour)
            if name_fits:
                ax.text(x, y, box.name, size=LABEL, color=INK, ha="center", va="center_baseline")
        edges = [x if x == VERMILION or len(colours) > _MOST_OUTLINED else GREY for x in colours]
        ax.add_collection(PolyCollection(outlines, fc=colours, ec=edges, lw=0.4), autolim=False)
        end = self._floor + _LEADER
        for (box, x, y, _), centre in zip(self._outside, self._centres, strict=True):
            lines.append([(x, y), (x, self._floor + 0.01), (centre, end - 0.015)])
            ax.text(
                centre,
                end,
                box.name,
                size=LABEL,
                color=INK,
                rotation=90 if self._is_upright else 0,
                ha="center",
                va="bottom" if self._names_above else "top",
            )
        ax.add_collection(LineCollection(lines, color=GREY, lw=0.4, zorder=0), autolim=False)

    def _outline(self, tail: float, tip: float, y: float, shape: str) -> Floats:
        if shape == "site":
            xs = (tail + tip) / 2 + 0.035 * self._per_inch * np.array([-1, 0, 1])
            return np.column_stack([xs, y + 0.3 * _LANE * np.array([1, -1, 1])])
        head = min(abs(tip - tail), _ARROWHEAD * self._per_inch) if shape == "arrow" else 0
        neck = tip - np.sign(tip - tail) * head
        ys = y + 0.43 * _LANE * np.array([-1, -1, 0, 1, 1])
        return np.column_stack([[tail, neck, tip, neck, tail], ys])
