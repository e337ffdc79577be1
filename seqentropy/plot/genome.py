"""Entropy along a whole genome."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from seqentropy._support.arrays import Floats, Ints
from seqentropy.alignment.codons import Codons
from seqentropy.alignment.columns import Profile
from seqentropy.alignment.reference import Numbering
from seqentropy.errors import require_choice
from seqentropy.plot.gene_track import GeneTrack
from seqentropy.plot.labels import label_peaks
from seqentropy.plot.style import (
    BLUE,
    COLOURS,
    INK,
    MARKERS,
    PAGE_WIDTH,
    PALE,
    Page,
    literal,
    note_nothing,
    score_label,
    styled,
    whole_ticks,
    with_unit,
)
from seqentropy.plot.wrapping import position_label, title_of

HEADROOM = 1.2
_LEFT, _RIGHT, _TOP, _BETWEEN, _BOTTOM = 0.75, 0.25, 0.4, 0.16, 0.45
_BINS = 2_000
_MOST_WITH_ZEROS = 300
_MOST_GROUPS = 8


class _Sites(NamedTuple):
    """A result's rows, whether they are columns or codons."""

    x: Floats
    names: Sequence[str]
    coverage: Floats


@styled
def genome(result: Profile | Codons, *, score: str = "entropy") -> Figure:
    """Draw a spike for each column or codon with the top peaks named, then coverage and genes.

    Sites that under half the rows cover are pale, and never named. With groups, their tracks
    share one axis, above the divergence among them.
    """
    scores = ("entropy", "codon_entropy", "conservation", "information", "jsd")
    require_choice(
        "score", score, [name for name in scores if getattr(result, name, None) is not None]
    )
    sites, values = _sites(result), getattr(result, score)
    groups = [] if result.group is None else list(dict.fromkeys(result.group))
    limits = sites.x.min() - 1.0, sites.x.max() + 1.0
    genes = GeneTrack(result.genes, limits, PAGE_WIDTH - _LEFT - _RIGHT)
    heights = [1.5, 1.3, 0.4] if groups else [2.0, 0.4]
    figure, axes = _stack(
        [*heights, max(genes.height, 0.35)] if genes.height else heights, limits, bool(groups)
    )
    quantity = "amino-acid entropy" if isinstance(result, Codons) and score == "entropy" else score
    axes[0].set_ylabel(score_label(quantity, result.base))
    axes[0].set_title(title_of(result), pad=22 if groups else 10)
    if result.divergence is None:
        draw_peaks(axes[0], sites.x, values, sites.names, sites.coverage, BLUE)
    else:
        _draw_groups(axes[0], sites.x, values, groups)
        each = len(groups)
        sites = _Sites(
            sites.x[::each], sites.names[::each], sites.coverage.reshape(-1, each).mean(axis=1)
        )
        draw_peaks(axes[1], sites.x, result.divergence[::each], sites.names, sites.coverage, INK)
        axes[1].set_ylabel(with_unit("Divergence", result.base))
    _draw_coverage(axes[len(heights) - 1], sites)
    if genes.height:
        genes.draw(axes[-1])
    axes[-1].set_xlabel(position_label(result.numbering))
    axes[-1].tick_params(bottom=True, labelbottom=True)
    figure.align_ylabels(axes)
    return figure


def places_of(numbering: Numbering, columns: Ints) -> Floats:
    """Return columns' positions, with those that the reference lacks between their neighbours."""
    known = np.flatnonzero(~np.isnan(numbering.coordinates))
    return np.interp(columns - 1, known, numbering.coordinates[known])


def _sites(result: Profile | Codons) -> _Sites:
    if isinstance(result, Codons):
        gene = {
            name: f"{literal(name, 14)} " if len(result.genes) > 1 else "codon "
            for name in set(result.gene)
        }
        names = [
            f"{gene[name]}{codon}"
            for name, codon in zip(result.gene, result.codon.tolist(), strict=True)
        ]
        return _Sites(result.position.astype(np.float64), names, result.coverage)
    labels = result.numbering.labels()[result.column - 1]
    coverage = result.counted / (result.counted + result.gaps + result.missing)
    return _Sites(places_of(result.numbering, result.column), labels.tolist(), coverage)


def _stack(
    heights: list[float], limits: tuple[float, float], with_legend: bool
) -> tuple[Figure, list[Axes]]:
    total = _TOP + 0.18 * with_legend + sum(heights) + _BETWEEN * (len(heights) - 1) + _BOTTOM
    figure, axes, top = Page((PAGE_WIDTH, total)), [], total - _TOP - 0.18 * with_legend
    for height in heights:
        box = (
            _LEFT / PAGE_WIDTH,
            (top - height) / total,
            1 - (_LEFT + _RIGHT) / PAGE_WIDTH,
            height / total,
        )
        axes.append(ax := figure.add_axes(box, xlim=limits))
        whole_ticks(ax.xaxis)
        ax.tick_params(labelbottom=False)
        top -= height + _BETWEEN
    return figure, axes


def _highest(x: Floats, y: Floats) -> Ints:
    """Of the spikes that would share a pixel, keep the highest."""
    order = np.argsort(-np.nan_to_num(y), kind="stable")[: np.count_nonzero(y > 0)]
    bins = ((x[order] - x.min()) * (_BINS / (np.ptp(x) + 1))).astype(np.int64)
    return order[np.unique(bins, return_index=True)[1]]


def draw_peaks(
    ax: Axes, x: Floats, y: Floats, names: Sequence[str], coverage: Floats, colour: str
) -> None:
    solid = np.where(coverage >= 0.5, y, np.nan)
    width = float(np.clip(250 / len(x), 0.6, 5))
    for values, own in [(y, PALE), (solid, colour)]:
        shown = _highest(x, values)
        ax.vlines(x[shown], 0, values[shown], color=own, linewidth=width)
    highest = np.nanmax(y, initial=0)
    ax.set_ylim(0, HEADROOM * (highest or 1))
    if not highest:
        note_nothing(ax, "Every value is zero")
    label_peaks(ax, x, solid, names, colour)


def _draw_groups(ax: Axes, x: Floats, values: Floats, groups: list[str]) -> None:
    """Give each site one stem, with a mark for each group. Lines between sites would tangle."""
    x, by_group = x[:: len(groups)], values.reshape(-1, len(groups)).T[:_MOST_GROUPS]
    tops = np.nan_to_num(by_group).max(axis=0)
    stems = _highest(x, tops)
    ax.vlines(x[stems], 0, tops[stems], color=PALE, linewidth=0.5)
    handles = []
    for y, colour, marker in zip(by_group, COLOURS, MARKERS, strict=False):
        shown = np.arange(len(x)) if len(x) <= _MOST_WITH_ZEROS else _highest(x, y)
        style: dict[str, Any] = {"color": colour, "marker": marker, "mfc": "none", "ls": ""}
        ax.plot(x[shown], y[shown], ms=2.8, mew=0.7, clip_on=False, zorder=3, **style)
        handles.append(Line2D([], [], ms=4, **style))
    ax.set_ylim(0, 1.05 * (tops.max() or 1))
    labels = [literal(name, 64 // len(handles) + 2) for name in groups[:_MOST_GROUPS]]
    if len(groups) > _MOST_GROUPS:
        ax.set_title(
            f"The first {_MOST_GROUPS} of {len(groups):,} groups", loc="right", size=7, pad=22
        )
    spacing = {
        "borderaxespad": 0,
        "borderpad": 0.2,
        "handlelength": 1.3,
    }
    ax.legend(
        handles, labels, loc="lower left", bbox_to_anchor=(0, 1.02), ncols=len(handles), **spacing
    )


def _draw_coverage(ax: Axes, sites: _Sites) -> None:
    """Each pixel shows the least coverage under it, so that no dropout is smoothed away."""
    low, high = ax.get_xlim()
    spacing = max(float(np.median(np.abs(np.diff(sites.x)))) if len(sites.x) > 1 else 1, 1)
    size = spacing * np.ceil((high - low) / spacing / (_BINS / 2))
    origin = sites.x.min() - spacing / 2
    least = np.full(int((sites.x.max() - origin) / size) + 1, np.nan)
    np.fmin.at(least, ((sites.x - origin) / size).astype(np.int64), sites.coverage)
    edges = origin + size * np.arange(len(least) + 1)
    ax.stairs(100 * np.nan_to_num(least), edges, fill=True, color="#AAAAAA", linewidth=0)
    ax.stairs(100 * np.isnan(least), edges, fill=True, color="#EEEEEE", linewidth=0)  # no gene here
    ax.set(ylim=(0, 100), yticks=[0, 100], ylabel="Coverage\n(%)")
