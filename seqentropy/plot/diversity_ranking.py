"""The diversity of genes, groups or alignments, ranked."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from seqentropy.alignment.diversity import Diversity
from seqentropy.plot.captions import group_label, names_of
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.sites import split_by
from seqentropy.plot.spikes import plain_number
from seqentropy.plot.style import BLUE, COLOURS, LABEL, inches_of

_BAR, _LOWEST_BAR, _MOST_BARS = 0.17, 0.1, 60


class _Bar(NamedTuple):
    name: str
    value: float
    colour: str
    p_value: float

    @property
    def note(self) -> str:
        if np.isnan(self.value):
            return "No value"
        return "" if np.isnan(self.p_value) else f"P = {self.p_value:.2g} (entropy)"


def ranked_tracks(
    results: list[Diversity], score: str, quantity: str, layout: Layout
) -> list[Track]:
    """Draw a bar for each row, or for as many of the highest as have room."""
    bars = list(_bars(results, score, 1.5 * layout.name_width))
    layout.x_label = quantity
    for count in range(min(len(bars), _MOST_BARS), 0, -1):
        shown = bars[:count]
        if count < len(bars):
            layout.x_label = f"{quantity} (the {count} highest of {len(bars):,})"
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
        layout.fit_left_margin([track])
        if layout.stretch([track]):
            break
    layout.narrow_to(3.3)
    return [track]


def _bars(results: list[Diversity], score: str, name_width: float) -> Iterator[_Bar]:
    """Yield the bars from the highest down. The groups of one gene or alignment stay together."""
    first = results[0]
    needs_name = len(results) > 1 or (first.gene is None and first.group is None)
    sets = [
        (name if needs_name else "", gene, rows)
        for name, result in zip(names_of(results), results, strict=True)
        for gene, rows in split_by(result, result.gene)
    ]
    sets.sort(key=lambda item: -np.nan_to_num(item[2][score], nan=-1).max())
    groups = dict.fromkeys(name for result in results for name in result.group_rows)
    is_coloured = len(sets) > 1 and len(groups) <= len(COLOURS)
    colours = dict(zip(groups, COLOURS, strict=False)) if is_coloured else {}
    has_sizes = (len(results) > 1 or bool(groups)) and not first.info.is_reads
    for name, gene, rows in sets:
        order = np.argsort(-rows[score]) if len(sets) == 1 else np.arange(len(rows))
        for index in order.tolist():
            group = "" if rows.group is None else rows.group[index]
            label = ", ".join(filter(None, [name, gene, group]))
            yield _Bar(
                group_label(label, rows.rows[index] if has_sizes else 0, name_width, ", "),
                rows[score][index],
                colours.get(group, BLUE),
                np.nan if rows.p_value is None or index != order[0] else rows.p_value[index],
            )


def _draw_bars(bars: Sequence[_Bar], ax: Axes) -> None:
    values = np.nan_to_num([bar.value for bar in bars])
    drawn = ax.barh(range(len(bars)), values, 0.72, color=[bar.colour for bar in bars])
    ax.bar_label(drawn, [bar.note for bar in bars], size=LABEL, padding=3)
    ax.set_ylim(len(bars) - 0.5, -0.5)
    ax.xaxis.set_major_locator(
        MaxNLocator(max(int(inches_of(ax)[0] / 0.45), 1), steps=[1, 2, 5, 10])
    )
    ax.xaxis.set_major_formatter(lambda value, _: plain_number(value))
    ax.tick_params(axis="x", labelsize=LABEL, pad=2)
    ax.spines[["left", "bottom"]].set_visible(True)
