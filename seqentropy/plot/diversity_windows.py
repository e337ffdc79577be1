"""Diversity in windows along an alignment."""

import dataclasses
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from seqentropy.alignment.diversity import Diversity
from seqentropy.errors import InputError
from seqentropy.plot.captions import group_label, names_of, position_label, shared_label
from seqentropy.plot.features import box_track, gene_boxes
from seqentropy.plot.heat_map import HeatMap
from seqentropy.plot.layout import Layout, Track, with_x_axis
from seqentropy.plot.sites import MOST_PANELS, split_by
from seqentropy.plot.spikes import Scores, tick_label_width, value_axis
from seqentropy.plot.style import COLOURS, escaped


class _Panel(NamedTuple):
    """One alignment, with a line for each of its groups or samples."""

    result: Diversity
    lines: dict[str, Scores]

    @property
    def limits(self) -> tuple[float, float]:
        """From the first window to the last, or for reads those that they cover."""
        x = np.concatenate([line.x for line in self.lines.values()])
        has_value = ~np.isnan(np.concatenate([line.y for line in self.lines.values()]))
        if self.result.info.is_reads and has_value.any():
            x = x[has_value]
        half = (self.result.window or 1) / 2
        return x.min() - half, x.max() + half

    def with_genes(self, layout: Layout, tracks: list[Track]) -> list[Track]:
        layout.fit_left_margin(tracks)
        boxes = gene_boxes(self.result.genes)
        genes = box_track(boxes, self.limits, layout.track_width, names_above=False)
        return with_x_axis([*tracks, *genes])


def window_tracks(
    results: list[Diversity], score: str, y_label: str, layout: Layout
) -> list[Track]:
    """Draw a panel for each alignment. More groups than there are colours make a heat map."""
    first, all_panels = results[0], _panels(results, score)
    panels = all_panels[:MOST_PANELS]
    note = f"windows of {first.window:,}, step {first.step:,}"
    if len(panels) < len(all_panels):
        note += f"; the first {len(panels)} of {len(all_panels):,} alignments"
    layout.x_label = f"{shared_label(position_label(x.result.numbering) for x in panels)} ({note})"
    # A group has one size only if there is one alignment.
    group_rows = first.group_rows if len(panels) == 1 else {}
    sizes = {name: group_rows.get(name, 0) for panel in panels for name in panel.lines}
    if len(sizes) > len(COLOURS):
        if len(panels) > 1:
            raise InputError(
                f"Over {len(COLOURS)} groups can be drawn for only one alignment at a time."
            )
        heat_map = HeatMap(
            panels[0].lines, panels[0].limits, first.step or 1, is_dense=True, are_windows=True
        )
        return heat_map.fitted_tracks(sizes, y_label, layout, partial(panels[0].with_genes, layout))
    colours = dict(zip(sizes, COLOURS, strict=False))
    for name in filter(None, sizes):
        label = group_label(name, sizes[name], 1.6, ", ")
        layout.legend.append(Line2D([], [], color=colours[name], lw=1, label=label))
    highest = max(line.highest for panel in panels for line in panel.lines.values())
    tracks = []
    for panel in panels:
        draw = partial(_draw_lines, panel.lines, colours, highest)
        track = Track(
            1.7, draw, panel.limits, 0.3, tick_width=tick_label_width(highest), y_label=y_label
        )
        if len(panels) > 1:
            track = dataclasses.replace(
                track, height=0.8, above=0.17, heading=escaped(panel.result.name)
            )
        tracks += panel.with_genes(layout, [track])
    return tracks


def _panels(results: list[Diversity], score: str) -> list[_Panel]:
    def line(rows: Diversity) -> Scores:
        return Scores((rows.start + rows.end + 1) / 2, rows[score])

    if not results[0].info.is_reads:
        return [
            _Panel(x, {name: line(rows) for name, rows in split_by(x, x.group)}) for x in results
        ]
    samples: dict[str, list[Diversity]] = {}
    for result in results:
        samples.setdefault(result.name, []).append(result)
    return [
        _Panel(own[0], dict(zip(names_of(own), map(line, own), strict=True)))
        for own in samples.values()
    ]


def _draw_lines(
    lines: dict[str, Scores], colours: dict[str, str], highest: float, ax: Axes
) -> None:
    value_axis(ax, highest, with_names=False)
    for name, (x, y, *_) in lines.items():
        ax.plot(x, y, color=colours[name], linewidth=1, marker="o" if len(x) < 40 else "", ms=2)
