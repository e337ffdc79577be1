"""The multiscale entropy of groups of recordings."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy._support.arrays import Floats
from seqentropy.errors import OptionError
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.multiscale_axes import (
    MOST_LINES,
    add_curve_legend,
    entropy_label,
    heat_map,
    heat_map_height,
    index_label,
    label_scale_axes,
    line_style,
    scale_columns,
)
from seqentropy.plot.style import (
    COLOURS,
    INK,
    MARKERS,
    PAGE_WIDTH,
    SMALL,
    add_title,
    figure_of,
    page,
    shortened,
)
from seqentropy.series.curve import Curve
from seqentropy.series.group_comparison import (
    ANY_SERIES,
    SubjectMeans,
    describe,
    finite,
    p_value,
    subject_means,
)

_MOST_ROWS = 4
_TITLE = "Mean ± standard error"


def draw_groups(joined: Curve, ax: Axes | None, options: FigureOptions) -> Figure:
    """Draw a row of panels for each of a few series, or a heat map of many for each group."""
    compared = list(subject_means(joined))
    groups = len(compared[0].by_group)
    if ax is not None:
        if len(compared) > 1:
            raise OptionError("One `ax` holds the groups of one series. Choose it with take().")
        _draw_means(ax, joined, compared[0])
        add_title(ax, _TITLE, options)
        return figure_of(ax)
    if len(compared) > _MOST_ROWS or groups > MOST_LINES:
        return _draw_heat_maps(joined, compared, options)
    if len(compared[0].scales) == 1:
        return _draw_one_scale(joined, compared, options)
    figure = page(5.2 + 0.12 * groups, 0.5 + 2.5 * len(compared) ** 0.85, options)
    ratios = (3, min(0.6 + 0.2 * groups, 3))
    rows = figure.subplots(len(compared), 2, squeeze=False, width_ratios=ratios)
    for (left, right), subjects in zip(rows, compared, strict=True):
        _draw_indices(right, joined, subjects, _draw_means(left, joined, subjects))
        if subjects.series != ANY_SERIES:
            left.set_title(shortened(subjects.series, 0.4 * figure.get_figwidth(), 9))
    add_title(rows[0, 0] if compared[0].series == ANY_SERIES else figure, _TITLE, options)
    return figure


def _draw_one_scale(joined: Curve, compared: list[SubjectMeans], options: FigureOptions) -> Figure:
    """One scale makes no curve, so only the subjects are drawn, in a panel for each series."""
    groups = len(compared[0].by_group)
    figure = page(min(len(compared) * (1.4 + 0.45 * groups), PAGE_WIDTH), 3, options)
    panels = figure.subplots(1, len(compared), sharey=True, squeeze=False)[0]
    styles = [
        {"color": COLOURS[group % len(COLOURS)], "marker": MARKERS[group % len(MARKERS)]}
        for group in range(groups)
    ]
    for ax, subjects in zip(panels, compared, strict=True):
        _draw_indices(ax, joined, subjects, styles, with_sizes=True)
        if subjects.series != ANY_SERIES:
            ax.set_xlabel(shortened(subjects.series, 0.7 * figure.get_figwidth() / len(panels)))
        ax.label_outer()
    add_title(figure, "Subjects and their mean", options)
    return figure


def _draw_means(ax: Axes, joined: Curve, subjects: SubjectMeans) -> list[dict[str, Any]]:
    """Draw each group's mean curve in a band of one standard error, and return their styles."""
    styles = []
    for group, values in subjects.by_group.items():
        mean, sem = _mean_and_sem(values)
        style = line_style(ax, f"{group} (n = {len(values):,})")
        colour = style["color"]
        ax.plot(subjects.scales, mean, lw=1.2, **style)
        if len(subjects.scales) > 1:
            ax.fill_between(subjects.scales, mean - sem, mean + sem, color=colour, alpha=0.2, lw=0)
        else:
            ax.vlines(subjects.scales, mean - sem, mean + sem, color=colour)
        styles.append({"color": colour, "marker": style["marker"]})
    label_scale_axes(ax, joined)
    add_curve_legend(ax, inside=True, always=True)
    return styles


def _mean_and_sem(values: Floats) -> tuple[Floats, Floats]:
    _, mean, _, sem = np.transpose([describe(finite(scale)) for scale in values.T[:-1]])
    return mean, sem


def _draw_indices(
    ax: Axes,
    joined: Curve,
    subjects: SubjectMeans,
    styles: list[dict[str, Any]],
    with_sizes: bool = False,
) -> None:
    """Draw a mark for each subject, a bar at each group's mean, and the test's p value."""
    samples = [finite(values[:, -1]) for values in subjects.by_group.values()]
    for place, (sample, style) in enumerate(zip(samples, styles, strict=True)):
        # Steps of the golden ratio spread neighbouring values apart, the same way each time.
        jitter = (np.argsort(np.argsort(sample)) * 0.618 + 0.5) % 1 - 0.5
        ax.plot(place + 0.5 * jitter, sample, ls="", ms=3, alpha=0.75, mew=0, **style)
        ax.hlines(describe(sample)[1], place - 0.35, place + 0.35, color=INK, lw=1, zorder=3)
    names = [
        shortened(group, 0.7)
        + (f" (n = {len(sample):,})" if with_sizes or len(sample) < len(values) else "")
        for (group, values), sample in zip(subjects.by_group.items(), samples, strict=True)
    ]
    slant = 45 if len(names) <= 4 else 90
    ax.set_xticks(
        range(len(names)), names, rotation=slant, ha="right", va="center", rotation_mode="anchor"
    )
    ax.set(xlim=(-0.6, len(names) - 0.4), ylabel=index_label(joined))
    if not math.isnan(p := p_value(samples)):
        ax.set_title("p < 0.0001" if p < 1e-4 else f"p = {p:.2g}", loc="center", size=SMALL)


def _draw_heat_maps(joined: Curve, compared: list[SubjectMeans], options: FigureOptions) -> Figure:
    """Draw the mean curves as rows, in a panel for each group or, if fewer, for each series."""
    means = np.array([[_mean_and_sem(x)[0] for x in own.by_group.values()] for own in compared])
    titles = ["" if own.series == ANY_SERIES else own.series for own in compared]
    names = [
        f"{group} (n = {max(len(own.by_group[group]) for own in compared):,})"
        for group in compared[0].by_group
    ]
    if len(compared) >= len(names):
        means, titles, names = means.swapaxes(0, 1), names, titles
    figure = page(PAGE_WIDTH, heat_map_height(len(names)) + 0.5, options)
    panels = figure.subplots(1, len(means), squeeze=False)[0]
    for ax, values, title in zip(panels, means, titles, strict=True):
        label = entropy_label(joined) if ax is panels[-1] else None
        heat_map(ax, [(scale_columns(ax, joined), values)], names, label, means.ravel())
        ax.set_title(shortened(title, 0.7 * figure.get_figwidth() / len(panels), SMALL), size=SMALL)
        ax.tick_params(labelleft=ax is panels[0])
        if len(panels) > 1:
            ax.set_xlabel("Scale")
    add_title(figure, "Mean of each group", options)
    return figure
