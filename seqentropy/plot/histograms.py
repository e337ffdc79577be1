"""How entropies and scores are spread over many records."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import StepPatch
from matplotlib.ticker import NullFormatter

from seqentropy._support.arrays import Floats, Texts, text_array
from seqentropy.complexity.filtered import FilterStats, ReadScores
from seqentropy.errors import plural
from seqentropy.measures.histogram import Histogram
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.overlay import add_legend, next_colour
from seqentropy.plot.style import (
    BLUE,
    COLOURS,
    INK,
    SMALL,
    VERMILION,
    add_title,
    escaped,
    note_empty,
    panel,
    styled,
    with_unit,
)
from seqentropy.sequence.entropy_table import SequenceTable
from seqentropy.sequence.stream_overview import MOST_NAMED, TableOverview

_BARS = "_named_bars"


@styled
def distribution(
    table: SequenceTable | Iterable[SequenceTable] | TableOverview,
    *,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw a histogram of the records' entropies or, for up to 30 records, a named bar for each.

    The histogram's axis is logarithmic, so that a few records of low entropy show. Several files
    are drawn as shares of their own records, so that files of any size can be compared.

    Parameters
    ----------
    table
        What `sequence_table` or `stream_sequence_table` returns.
    ax
        Your own axes. Each further call adds a histogram, or more bars, in another colour.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> table = se.sequence_table(se.read_sequences("data/synthetic_R1.fq.gz"), k=3)
    >>> se.write(se.plot.distribution(table), "reads.png")
    """
    overview = table if isinstance(table, TableOverview) else TableOverview()
    if not isinstance(table, TableOverview):
        for block in [table] if isinstance(table, SequenceTable) else table:
            overview.add(block)
    has_histogram = ax is not None and ax.get_yscale() == "log"
    if 0 < overview.rows <= MOST_NAMED and not has_histogram:
        figure, ax = panel(ax, 5.2, 0.8 + 0.19 * overview.rows, options)
        names, values = zip(*overview.named, strict=True)
        named_bars(ax, names, np.array(values))
        title = ""
    else:
        figure, ax = panel(ax, 4.8, 3, options)
        title = _draw_histograms(ax, overview)
    quantity = "Entropy" if overview.k == 1 else f"Entropy of {overview.k}-mers"
    ax.set_xlabel(with_unit(quantity, overview.base))
    add_title(ax, title, options)
    return figure


def named_bars(ax: Axes, names: Sequence[str], values: Floats, marks: Texts | str = "") -> None:
    """Draw bars with their values, under those of any earlier call and in another colour."""
    earlier = [x for x in ax.containers if x.get_label() == _BARS]
    above = [x.get_text() for x in ax.get_yticklabels()] if earlier else []
    rows, colour = range(len(above) + len(values)), COLOURS[len(earlier) % len(COLOURS)]
    bars = ax.barh(rows[len(above) :], np.nan_to_num(values), 0.72, color=colour, label=_BARS)
    numbers = text_array("no value" if np.isnan(x) else f"{x:.3f}" for x in values)
    ax.bar_label(bars, numbers + marks, padding=2, size=SMALL)
    ax.set_yticks(rows, [*above, *(escaped(name, 32) for name in names)])
    longest = max((bar.get_width() for x in [*earlier, bars] for bar in x), default=0)
    ax.set(ylim=(len(rows) - 0.4, -0.6), xlim=(0, 1.15 * (max(longest, 0) or 1)))
    ax.tick_params(axis="y", length=0)


def _draw_histograms(ax: Axes, overview: TableOverview) -> str:
    """Draw a histogram for each file, and return the title."""
    files = {file: x for file, x in overview.histograms.items() if x.defined}
    undefined = sum(histogram.undefined for histogram in overview.histograms.values())
    title = plural(overview.rows, overview.noun) + _no_value_note(undefined)
    if not files:
        note_empty(ax, "No values")
        return title
    values = np.concatenate([histogram.counted()[0] for histogram in files.values()])
    edges = np.histogram_bin_edges(values, int(np.clip(3 * overview.rows**0.4, 15, 80)))
    if earlier := [x.get_data()[1] for x in ax.patches if isinstance(x, StepPatch)]:
        edges = _on_the_same_grid(earlier[0], values, default=edges)
    as_shares = len(files) > 1 or ax.get_ylabel().startswith("Share")
    names = [PurePath(file).name for file in files]
    for name, (file, histogram) in zip(names, files.items(), strict=True):
        heights = histogram.binned(edges) * (100 / histogram.defined if as_shares else 1)
        if len(files) > len(COLOURS):
            ax.stairs(heights, edges, color=BLUE, alpha=0.4, linewidth=0.6)
            continue
        # Files in several folders may share a name. The blank keeps a leading _ in the legend.
        shown = escaped(name if names.count(name) == 1 else file, 30) or f"{overview.noun}s"
        colour, label = next_colour(ax), f" {shown} (n = {histogram.defined:,})"
        fill = colour, 0.25 / len(files)
        ax.stairs(heights, edges, fill=True, edgecolor=colour, facecolor=fill, lw=0.9, label=label)
    _logarithmic(ax)
    ax.set_ylabel(f"Share of {overview.noun}s (%)" if as_shares else f"{overview.noun.title()}s")
    if len(files) > len(COLOURS):
        return f"{title}; a line for each of {len(files):,} files"
    is_added_to = len(ax.get_legend_handles_labels()[1]) > len(files)
    add_legend(ax, least=2)
    return "" if is_added_to else title


def _no_value_note(count: int) -> str:
    return f", {count:,} with no value" if count else ""


def _on_the_same_grid(edges: Floats, values: Floats, default: Floats) -> Floats:
    """Extend an earlier histogram's bins over new values, so that heights can be compared."""
    width = edges[1] - edges[0]
    first = np.floor((values.min() - edges[0]) / width - 1e-9)
    last = np.floor((values.max() - edges[0]) / width + 1e-9)
    return edges[0] + width * np.arange(first, last + 2) if last - first < 500 else default


def _logarithmic(ax: Axes) -> None:
    """Scale the histograms so that one record shows, with room above them for a legend."""
    entries = len(ax.get_legend_handles_labels()[1])
    heights = np.concatenate([x.get_data()[0] for x in ax.patches if isinstance(x, StepPatch)])
    low, high = (heights[heights > 0].min(), heights.max()) if heights.any() else (1, 1)
    low, high = 0.6 * low, max(1.5 * high, 10 * low)
    if entries > 1:
        high *= (high / low) ** (0.08 * entries)
    ax.set_ylim(low, high)
    ax.set_yscale("log")
    ax.yaxis.set_major_formatter(
        lambda y, _: f"{y:,.10g}" if y >= 1 else np.format_float_positional(y, 12)
    )
    ax.yaxis.set_minor_formatter(NullFormatter())


@styled
def scores(
    result: ReadScores | FilterStats, *, ax: Axes | None = None, **options: Unpack[FigureOptions]
) -> Figure:
    """Draw the reads' scores on a logarithmic axis, where a small tail shows, and the threshold.

    Parameters
    ----------
    result
        What `read_scores` or `write_filtered` returns.
    ax
        Your own axes. Each further call adds an outline in another colour.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> result = se.read_scores(se.read_sequences("data/synthetic_R1.fq.gz"))
    >>> se.write(se.plot.scores(result), "scores.png")
    """
    histogram = result.histogram if isinstance(result, FilterStats) else Histogram()
    if isinstance(result, ReadScores):
        histogram.add(result.score)
    figure, ax = panel(ax, 4.8, 3, options)
    edges, noun = np.linspace(0, 1, 101).round(2), "protein" if result.method == "seg" else "read"
    counts, below = histogram.binned(edges), histogram.binned(edges, below=result.threshold)

    def share(reads: int) -> str:
        return f"{reads:,} ({reads / max(histogram.defined, 1):.1%})"

    total = plural(histogram.defined + histogram.undefined, noun)
    title = total + _no_value_note(histogram.undefined)
    if ax.patches:
        label, title = f"{total}, below: {share(below.sum())}", ""
        ax.stairs(counts, edges, color=next_colour(ax), linewidth=0.9, label=label)
    else:
        above = f"At or above: {share((counts - below).sum())}"
        ax.stairs(counts, edges, fill=True, color=BLUE, ec=BLUE, lw=0, label=above)
        label = f"Below: {share(below.sum())}"
        ax.stairs(below, edges, fill=True, color=VERMILION, ec=VERMILION, lw=0, label=label)
    if (label := f"Threshold {result.threshold:g}") not in ax.get_legend_handles_labels()[1]:
        ax.axvline(result.threshold, color=INK, lw=0.8, ls="--", label=label)
    _logarithmic(ax)
    ax.set(xlim=(0, 1), ylabel=f"{noun.title()}s")
    ax.set_xlabel(f"Complexity score (0–1, {result.method} method)")
    add_legend(ax)
    add_title(ax, title, options)
    return figure
