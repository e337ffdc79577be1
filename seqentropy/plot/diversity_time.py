"""Diversity through time."""

import datetime
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from seqentropy.alignment.diversity import Diversity
from seqentropy.plot.captions import names_of
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.sites import split_by
from seqentropy.plot.spikes import tick_label_width, value_axis
from seqentropy.plot.style import (
    COLOURS,
    FAINT,
    LABEL,
    MARKERS,
    escaped,
    inches_of,
    text_inches,
)


def time_tracks(results: list[Diversity], score: str, y_label: str, layout: Layout) -> list[Track]:
    """A line for each gene or alignment, over the number of sequences at each time."""
    series = {
        " ".join(filter(None, [name if len(results) > 1 else "", gene])): rows
        for name, result in zip(names_of(results), results, strict=True)
        for gene, rows in split_by(result, result.gene)
    }
    ranked = sorted(series, key=lambda name: -np.nan_to_num(series[name][score]).mean())
    shown = ranked[: len(COLOURS)]
    by = str(results[0].by)
    layout.x_label = by.capitalize()
    if len(shown) < len(series):
        lines = "alignments" if results[0].gene is None else "genes"
        layout.x_label += f" (the {len(shown)} most diverse of {len(series):,} {lines} are shown)"
    sizes = Counter[str]()
    for result in results:
        sizes |= result.group_rows
    steps = {period: _time_step(period, by) for period in sorted(sizes)}
    limits = min(steps.values()) - 0.5, max(steps.values()) + 0.5
    highest = max(np.nanmax(series[name][score], initial=0) for name in shown)
    styles: list[dict[str, Any]] = [
        {"color": colour, "marker": marker, "ms": 3, "lw": 1, "label": escaped(name, 30)}
        for name, colour, marker in zip(shown, COLOURS, MARKERS, strict=False)
    ]
    layout.legend += [Line2D([], [], **style) for style in styles if style["label"]]

    def draw_lines(ax: Axes) -> None:
        value_axis(ax, highest, with_names=False)
        for name, style in zip(shown, styles, strict=True):
            times = [steps[period] for period in series[name]["group"]]
            ax.plot(times, series[name][score], clip_on=False, **style)

    def draw_sizes(ax: Axes) -> None:
        most, step_inches = max(sizes.values()), inches_of(ax)[0] / (limits[1] - limits[0])
        bars = ax.bar(list(steps.values()), [sizes[x] for x in steps], 0.7, color=FAINT)
        ax.set_ylim(0, 1.5 * most)
        if text_inches(f"{most:,}", LABEL) + 0.03 < step_inches:
            ax.bar_label(bars, fmt="{:,.0f}", size=LABEL, padding=1)
        else:
            ax.set_yticks([0, most], ["0", f"{most:,}"], size=LABEL)
            ax.spines["left"].set(visible=True, bounds=(0, most))
        ticks: dict[int, str] = {}
        for period, step in steps.items():
            room = (text_inches(period, LABEL) + 0.05) / step_inches
            if all(step - other >= room for other in ticks):
                ticks[step] = period
        ax.set_xticks(list(ticks), list(ticks.values()), size=LABEL)
        ax.spines["bottom"].set_visible(True)

    tick_width = tick_label_width(highest)
    tracks = [
        Track(1.7, draw_lines, limits, 0.5, above=0.05, tick_width=tick_width, y_label=y_label),
        Track(0.38, draw_sizes, limits, above=0.08, below=0.2, names=["Sequences"], tick_width=0.2),
    ]
    layout.fit_left_margin(tracks)
    layout.narrow_to(0.7 * (limits[1] - limits[0]))
    return tracks


def _time_step(period: str, by: str) -> int:
    """Count years, months or weeks, so that a time without sequences keeps its place.

    >>> _time_step("2021-W01", "week") - _time_step("2020-W52", "week")
    2
    """
    year, _, part = period.partition("-")
    if by == "week":
        return datetime.date.fromisocalendar(int(year), int(part[1:]), 1).toordinal() // 7
    return 12 * int(year) + int(part) if by == "month" else int(year)
