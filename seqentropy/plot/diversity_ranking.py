"""The diversity of genes, groups or alignments, ranked."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from seqentropy.alignment.diversity import Diversity
from seqentropy.plot.captions import group_label, sample_name
from seqentropy.plot.labels import inches_of
from seqentropy.plot.layout import Layout, Track, left_margin
from seqentropy.plot.sites import split_by
from seqentropy.plot.spikes import plain_number
from seqentropy.plot.style import (
    COLOURS,
    LABEL,
)

_BAR, _LOWEST_BAR, _MOST_BARS = 0.17, 0.1, 60


def ranked_tracks(
    results: list[Diversity], score: str, quantity: str, layout: Layout
) -> list[Track]:
    """A bar for each row. The groups of one gene or alignment stay together."""
    sets = [(x, gene, rows) for x in results for gene, rows in split_by(x, x.gene)]
    sets.sort(key=lambda item: -np.nan_to_num(item[2][score], nan=-1).max())
    groups = list(dict.fromkeys(name for x in results for name in x.group_rows))
    is_coloured = len(sets) > 1 and 0 < len(groups) <= len(COLOURS)
    bars = []
    for result, gene, rows in sets:
        owner = sample_name(result) or result.name * (len(results) > 1 or not (gene or groups))
        order = np.argsort(-rows[score]) if len(sets) == 1 else np.arange(len(rows))
        for index in order.tolist():
            group = "" if rows.group is None else rows.group[index]
            name = ", ".join(filter(None, [owner, gene, group]))
            has_size = (group or len(results) > 1) and not result.info.is_reads
            label = group_label(
                name, rows.rows[index] if has_size else 0, 1.5 * layout.name_width, ", "
            )
            p_value = np.nan if rows.p_value is None or index != order[0] else rows.p_value[index]
            colour = COLOURS[groups.index(group) if is_coloured else 0]
            bars.append(_Bar(label, rows[score][index], colour, p_value))
    for count in range(min(len(bars), _MOST_BARS), 0, -1):
        shown = bars[:count]
        layout.x_label = quantity + f" (the {count} highest of {len(bars):,})" * (count < len(bars))
        highest = np.nan_to_num([bar.value for bar in shown]).max() or 1
        limits = 0, highest * (1.02 if results[0].p_value is None else 1.5)
        height = max(min(_BAR * count, 7), 0.32)
        track = Track(
            height,
            partial(_draw_bars, shown),
            limits,
            _LOWEST_BAR * count,
            below=0.19,
            names=[bar.name for bar in shown],
        )
        layout.left = left_margin([track])
        if layout.stretch([track]):
            break
    layout.narrow_to(3.3)
    return [track]


class _Bar(NamedTuple):
    name: str
    value: float
    colour: str
    p_value: float


def _draw_bars(bars: Sequence[_Bar], ax: Axes) -> None:
    values = np.nan_to_num([bar.value for bar in bars])
    drawn = ax.barh(range(len(bars)), values, 0.72, color=[bar.colour for bar in bars])
    notes = [
        "No value"
        if np.isnan(x.value)
        else ""
        if np.isnan(x.p_value)
        else f"P = {x.p_value:.2g} (entropy)"
        for x in bars
    ]
    ax.bar_label(drawn, notes, size=LABEL, padding=3)
    ax.set_ylim(len(bars) - 0.5, -0.5)
    ax.xaxis.set_major_locator(
        MaxNLocator(max(int(inches_of(ax)[0] / 0.45), 1), steps=[1, 2, 5, 10])
    )
    ax.xaxis.set_major_formatter(lambda value, _: plain_number(value))
    ax.tick_params(axis="x", labelsize=LABEL, pad=2)
    ax.spines[["left", "bottom"]].set_visible(True)
