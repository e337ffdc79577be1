"""How entropies and scores are spread over many records."""

from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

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
from seqentropy.sequence.composition import SequenceTable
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


def named_bars(ax: Axes, names: "tuple[str, ...] | np.ndarray", values: np.ndarray) -> None:
    rows = range(len(values))
    bars = ax.barh(rows, np.nan_to_num(values), height=0.72, color=BLUE)
    ax.bar_label(
        bars, ["no value" if np.isnan(x) else f"{x:.3f}" for x in values], padding=2, size=SMALL
    )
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
    settings = result if isinstance(result, ReadScores) else result.sieve
    histogram = (None if isinstance(result, ReadScores) else result.histogram) or Histogram()
    if isinstance(result, ReadScores):
        histogram.add(result.score)
    figure, ax = panel(ax, 4.8, 3)
    edges, total = np.linspace(0, 1, 51).round(2), max(int(histogram.counts.sum()), 1)
    is_low = histogram.values < settings.threshold
    below = np.histogram(histogram.values[is_low], edges, weights=histogram.counts[is_low])[0]
    counts = histogram.binned(edges)
    ax.set(xlim=(0, 1), ylim=(0.6, 4 * max(counts.max(), 3)), yscale="log", ylabel="Reads")
    for shown, size, colour, side in [
        (counts, total - below.sum(), BLUE, "At or above"),
        (below, below.sum(), VERMILION, "Below"),
    ]:
        size = min(size, counts.sum())
        ax.stairs(
            shown, edges, fill=True, color=colour, label=f"{side}: {size:,} ({size / total:.1%})"
        )
    ax.axvline(
        settings.threshold,
        color=INK,
        linewidth=0.8,
        ls="--",
        label=f"Threshold {settings.threshold:g}",
    )
    ax.yaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter())
    ax.set_xlabel(f"Complexity score (0–1, {settings.method} method)")
    title = f"{histogram.undefined:,} more with no value" if histogram.undefined else None
    ax.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3,
        borderaxespad=0,
        handlelength=1.2,
        columnspacing=1,
        title=title,
        title_fontsize=SMALL,
        alignment="left",
    )
    return figure
