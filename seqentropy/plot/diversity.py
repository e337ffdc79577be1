"""Diversity along an alignment, through time, or ranked."""

import dataclasses
from collections.abc import Iterable
from functools import partial
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from seqentropy.alignment.diversity import DIVERSITY_SCORES, Diversity
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, plural, require_choice
from seqentropy.plot.captions import group_label, position_label, sample_name, title_of
from seqentropy.plot.diversity_ranking import ranked_tracks
from seqentropy.plot.diversity_time import time_tracks
from seqentropy.plot.features import box_track, gene_boxes
from seqentropy.plot.heat_map import HeatMap
from seqentropy.plot.layout import Layout, Track, left_margin, numbered
from seqentropy.plot.options import FigureOptions
from seqentropy.plot.sites import MOST_PANELS, joined_blocks, split_by
from seqentropy.plot.spikes import Scores, numbers_width, value_axis
from seqentropy.plot.style import (
    COLOURS,
    literal,
    shortened,
    styled,
    with_unit,
)


@styled
def diversity(
    result: Diversity | Iterable[Diversity],
    *,
    score: str | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw windows along the alignment, dated groups through time, and anything else ranked.

    Parameters
    ----------
    result
        From `diversity`, or the blocks of `stream_diversity`.
    score
        "entropy" or "pi". By default entropy, but π wherever groups, samples or alignments are
        compared, since entropy rises with the number of rows.
    ax
        Draw within these axes, instead of on a new figure.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> windows = se.diversity(se.read_alignment("data/synthetic_virus.fa.gz"), window=500)
    >>> se.plot.diversity(windows, score="pi").savefig("diversity.pdf")
    """
    results = list(joined_blocks(result, Diversity))
    if not any(map(len, results)):
        raise InputError("There is no row to draw.")
    first = results[0]
    score = score or first.score or ("pi" if len(results) > 1 or first.group_rows else "entropy")
    require_choice("score", score, DIVERSITY_SCORES)
    kind = "Nucleotide" if first.alphabet == DNA else "Amino-acid"
    quantity = f"{kind} diversity, π" if score == "pi" else with_unit("Mean entropy", first.base)
    several = plural(len(results), "sample" if first.info.is_reads else "alignment")
    layout = Layout(ax, options, title_of(first) if len(results) == 1 else several)
    tracks_of = _window_tracks if first.window else time_tracks if first.by else ranked_tracks
    return layout.draw(tracks_of(results, score, quantity, layout))


def _window_tracks(
    results: list[Diversity], score: str, quantity: str, layout: Layout
) -> list[Track]:
    """A panel for each alignment, with a line for each of its groups or samples."""
    first, panels = results[0], list[tuple[Diversity, dict[str, Scores]]]()
    for result in results:
        if not (result.info.is_reads and any(x.name == result.name for x, _ in panels)):
            panels.append((result, {}))
        lines = next(own for x, own in reversed(panels) if x.name == result.name)
        for name, rows in split_by(result, result.group):
            label = literal(sample_name(result), 30) or (
                name and group_label(name, rows.rows[0], 1.6, ", ")
            )
            lines[label] = Scores((rows.start + rows.end + 1) / 2, rows[score], np.ones(len(rows)))
    labels = {position_label(x.numbering) for x, _ in panels}
    notes = [f"windows of {first.window:,}, step {first.step:,}"]
    if len(panels) > MOST_PANELS:
        notes.append(f"the first {MOST_PANELS} of {len(panels):,} alignments")
    layout.x_label = f"{labels.pop() if len(labels) == 1 else 'Position'} ({'; '.join(notes)})"
    panels = panels[:MOST_PANELS]
    names = list(dict.fromkeys(name for _, lines in panels for name in lines))
    highest = max(x.highest for _, lines in panels for x in lines.values())

    def surrounded(tracks: list[Track], result: Diversity) -> list[Track]:
        layout.left = left_margin(tracks)
        genes = box_track(
            gene_boxes(result.genes), tracks[0].limits, layout.track_width, names_above=False
        )
        return [*tracks, *genes[:-1], numbered(genes[-1])] if genes else [numbered(tracks[0])]

    def limits_of(result: Diversity) -> tuple[float, float]:
        own = [x for x in results if x is result or (x.info.is_reads and x.name == result.name)]
        return min(x.start.min() for x in own) + 0.5, max(x.end.max() for x in own) + 0.5

    if len(names) > len(COLOURS):
        if len(panels) > 1:
            raise InputError(
                f"Over {len(COLOURS)} groups can be drawn for only one alignment at a time."
            )
        sizes = first.group_rows or dict.fromkeys(names, 0)
        cells = dict(zip(sizes, panels[0][1].values(), strict=True))
        heat_map = HeatMap(cells, limits_of(first), first.step or 1, is_dense=True)
        return heat_map.fitted(sizes, quantity, layout, partial(surrounded, result=first))
    colours = dict(zip(names, COLOURS, strict=False))
    layout.legend += [Line2D([], [], color=colours[x], lw=1, label=x) for x in names if x]
    tracks = []
    for result, lines in panels:
        draw = partial(_draw_lines, lines, colours, highest)
        track = Track(
            1.7,
            draw,
            limits_of(result),
            0.3,
            above=0.05,
            numbers=numbers_width(highest),
            quantity=quantity,
        )
        if len(panels) > 1:
            track = dataclasses.replace(
                track, height=0.8, above=0.17, heading=shortened(result.name, layout.width / 2)
            )
        tracks += surrounded([track], result)
    return tracks


def _draw_lines(
    lines: dict[str, Scores], colours: dict[str, str], highest: float, ax: Axes
) -> None:
    value_axis(ax, highest, with_names=False)
    for name, (x, y, _) in lines.items():
        ax.plot(x, y, color=colours[name], linewidth=1, marker="o" if len(x) < 40 else "", ms=2)
