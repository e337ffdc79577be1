"""How entropies and scores are spread over many records."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from seqentropy._support.arrays import Floats, Texts, text_array
from seqentropy.complexity.outcome import Outcome
from seqentropy.complexity.scores import ReadScores
from seqentropy.errors import plural
from seqentropy.measures.histogram import Histogram
from seqentropy.plot.style import (
    BLUE,
    COLOURS,
    INK,
    SMALL,
    VERMILION,
    literal,
    note_nothing,
    panel,
    side_legend,
    styled,
    whole_ticks,
    with_unit,
)
from seqentropy.sequence.entropy import SequenceTable
from seqentropy.sequence.overviews import MOST_NAMED, Distribution


@styled
def distribution(table: SequenceTable | Distribution, *, ax: Axes | None = None) -> Figure:
    """Draw a histogram of the records' entropies or, for up to 30 records, a named bar for each."""
    found = table if isinstance(table, Distribution) else Distribution()
    if isinstance(table, SequenceTable):
        found.add(table)
    if 0 < found.records <= MOST_NAMED:
        figure, ax = panel(ax, 5.2, 0.8 + 0.19 * found.records)
        names, values = zip(*found.named, strict=True)
        named_bars(ax, names, np.array(values))
    else:
        figure, ax = panel(ax, 4.8 if len(found.histograms) < 2 else 6, 3)
        _draw_histograms(ax, found)
    ax.set_xlabel(
        with_unit("Entropy" if found.k == 1 else f"Entropy of {found.k}-mers", found.base)
    )
    return figure


def named_bars(ax: Axes, names: Sequence[str], values: Floats, marks: Texts | str = "") -> None:
    rows = range(len(values))
    bars = ax.barh(rows, np.nan_to_num(values), height=0.72, color=BLUE)
    numbers = text_array("no value" if np.isnan(x) else f"{x:.3f}" for x in values)
    ax.bar_label(bars, numbers + marks, padding=2, size=SMALL)
    ax.set_yticks(rows, [literal(name, 32) for name in names])
    ax.set(ylim=(len(values) - 0.4, -0.6), xlim=(0, 1.15 * (np.nanmax(values, initial=0) or 1)))
    ax.tick_params(axis="y", length=0)


def _draw_histograms(ax: Axes, found: Distribution) -> None:
    histograms = found.histograms
    values = np.concatenate([[], *(histogram.values for histogram in histograms.values())])
    undefined = sum(histogram.undefined for histogram in histograms.values())
    ax.set_title(
        plural(found.records, "record") + f", {undefined:,} with no value" * bool(undefined)
    )
    ax.set_ylabel("Records")
    if not len(values):
        return note_nothing(ax, "No values")
    edges = np.histogram_bin_edges(values, int(np.clip(2 * found.records**0.4, 10, 80)))
    counts = [histogram.binned(edges) for histogram in histograms.values()]
    if 1 < len(counts) <= len(COLOURS):
        steps = [
            ax.stairs(own, edges, color=x, linewidth=1)
            for own, x in zip(counts, COLOURS, strict=False)
        ]
        side_legend(ax, steps, [literal(PurePath(file).name, 24) for file in histograms])
    else:
        ax.bar(
            edges[:-1], sum(counts), np.diff(edges), align="edge", color=BLUE, ec="white", lw=0.4
        )
    return whole_ticks(ax.yaxis, 6)


@styled
def scores(result: ReadScores | Outcome, *, ax: Axes | None = None) -> Figure:
    """Draw the reads' scores on a logarithmic axis, where a small tail shows, and the threshold."""
    if isinstance(result, ReadScores):
        histogram, method, threshold = Histogram(), result.method, result.threshold
        histogram.add(result.score)
    else:
        histogram, method, threshold = result.histogram, result.sieve.method, result.sieve.threshold
    figure, ax = panel(ax, 4.8, 3)
    edges = np.linspace(0, 1, 101).round(2)
    counts, below = histogram.binned(edges), histogram.binned(edges, below=threshold)
    ax.set(xlim=(0, 1), ylim=(0.6, 4 * max(counts.max(), 3)), yscale="log", ylabel="Reads")
    ax.set_xlabel(f"Complexity score (0–1, {method} method)")
    ax.yaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter())

    def share(reads: int) -> str:
        return f"{reads:,} ({reads / max(counts.sum(), 1):.1%})"

    ax.stairs(
        counts, edges, fill=True, color=BLUE, label=f"At or above: {share((counts - below).sum())}"
    )
    ax.stairs(below, edges, fill=True, color=VERMILION, label=f"Below: {share(below.sum())}")
    ax.axvline(threshold, color=INK, lw=0.8, ls="--", label=f"Threshold {threshold:g}")
    legend = ax.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=3, alignment="left", borderaxespad=0
    )
    if histogram.undefined:
        legend.set_title(f"{histogram.undefined:,} more with no value", FontProperties(size=SMALL))
    return figure
