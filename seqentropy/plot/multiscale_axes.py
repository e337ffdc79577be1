"""What the figures of multiscale entropy share: names, colours, legends, axes and heat maps."""

import itertools
import math
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, NullFormatter

from seqentropy._support.arrays import Floats, Ints
from seqentropy.errors import OptionError, plural
from seqentropy.plot.overlay import next_colour
from seqentropy.plot.style import (
    GREY,
    MARKERS,
    PALE,
    SMALL,
    SMALLEST,
    Page,
    escaped,
    inches_of,
    shortened,
    whole_ticks,
)
from seqentropy.series.curve import Curve
from seqentropy.series.scales import format_scales

MOST_LINES = 16
_METHODS = {"coarse": "", "composite": ", composite", "refined": ", refined composite"}
_OURS = "seqentropy"
"""Marks what we drew in a user's axes, for a later call to find."""
_ROW_INCHES = 0.11


def curve_names(curves: list[Curve], labels: Sequence[str] | None, ax: Axes | None) -> list[str]:
    """Return the labels, or else whatever tells the curves apart: file, series, or both."""
    if labels is not None:
        given = [labels] if isinstance(labels, str) else list(map(str, labels))
        if len(given) != len(curves):
            raise OptionError(
                f"`labels` has {plural(len(given), 'name')} for {len(curves):,} series."
            )
        return given
    series = [str(curve.series[0]) for curve in curves]
    files = [PurePath(curve.file[0] or "") for curve in curves]
    stems = [file.stem.removesuffix(".txt") for file in files]
    choices = [series]
    if all(stems):
        paths = list(map(str, files))
        stems_and_series = [f"{x}: {name}" for x, name in zip(stems, series, strict=True)]
        paths_and_series = [f"{x}: {name}" for x, name in zip(paths, series, strict=True)]
        if len(curves) > 1:
            choices = [stems, series, stems_and_series, paths, paths_and_series]
        else:
            choices = [series, stems]
    taken = {line.get_label() for line in ax.lines} if ax else set()
    for names in choices:
        if len(set(names) - taken) == len(curves):
            return names
    drawn = sum(line.get_gid() == _OURS for line in ax.lines) if ax else 0
    return [f"{name} ({number})" for number, name in enumerate(series, drawn + 1)]


def line_style(ax: Axes, name: str) -> dict[str, Any]:
    """Style a line as the earlier one of that name, or else in a colour that is not yet in use."""
    ours = {line.get_label(): line for line in ax.lines if line.get_gid() == _OURS}
    if name in ours:
        colour, marker = ours[name].get_color(), ours[name].get_marker()
    else:
        colour, marker = next_colour(ax), MARKERS[len(ours) % len(MARKERS)]
    return {"color": colour, "marker": marker, "ms": 3.2, "label": name, "gid": _OURS}


def add_curve_legend(ax: Axes, *, inside: bool = False, always: bool = False) -> bool:
    """List each name in the axes once, and return whether the curves' names are listed.

    A lone curve is left to the title. In a user's axes the legend stays within them.
    """
    handles: dict[str, Any] = {}
    for line in ax.lines:
        if line.get_gid() == _OURS or not str(line.get_label()).startswith("_"):
            handles.setdefault(str(line.get_label()), line)
    if not (is_listed := always or len(handles) > 1):
        handles.clear()
    for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
        if handle not in ax.lines:
            is_band = label.startswith("Shuffled")
            handles.setdefault(label, Patch(color=GREY, alpha=0.25) if is_band else handle)
    if not handles:
        return False
    width, height = inches_of(ax)
    place: dict[str, Any] = {"loc": "best", "frameon": True, "framealpha": 0.8, "edgecolor": "none"}
    if is_listed and not inside and isinstance(ax.figure, Page):
        columns, size = math.ceil(len(handles) * 0.14 / height), SMALL
        room = max(0.35 * width / columns, 0.4)
        place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0}
        place["labelspacing"] = 0.3
    else:
        columns = min(math.ceil(len(handles) * 0.13 / (0.45 * height)), max(int(width / 0.7), 1))
        size, room = SMALL if columns == 1 else SMALLEST, 0.95 * width / columns - 0.3
        place["labelspacing"] = 0.2
    names = [shortened(name, room, size) for name in handles]
    legend = ax.legend(handles.values(), ["x"] * len(names), ncols=columns, fontsize=size, **place)
    # A label that starts with an underscore would be left out if it were passed in.
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    return is_listed


def with_gaps(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def note_gaps(ax: Axes, values: Floats) -> None:
    if gaps := int((~np.isfinite(values)).sum()):
        earlier = sum(text.get_gid() == _OURS for text in ax.texts)
        note = f"{gaps:,} of {values.size:,} values are not finite"
        place = 4, 4 + 9 * earlier
        ax.annotate(note, place, xycoords="axes points", color=GREY, size=SMALL, gid=_OURS)


def entropy_label(curve: Curve) -> str:
    return f"{curve.measure.replace('-', ' ').capitalize()} entropy ({curve.unit})"


def index_label(curve: Curve) -> str:
    """Name the sum over the scales, which for one scale is the entropy itself."""
    scales = np.unique(curve.scale).tolist()
    if len(scales) == 1:
        return entropy_label(curve) + ("" if scales == [1] else f"\nat scale {scales[0]}")
    return f"Complexity index\n({escaped(format_scales(scales), 24)})"


def scale_label(curve: Curve) -> str:
    return f"Scale (points per block){_METHODS[curve.method]}"


def label_scale_axes(ax: Axes, curve: Curve) -> None:
    """Label entropy against scale, with limits that hold all that has been drawn."""
    ax.set(xlabel=scale_label(curve), ylabel=entropy_label(curve))
    ax.set_ylim(min(ax.dataLim.y0, 0), 1.08 * max(ax.dataLim.y1, 0.1))
    largest = ax.dataLim.x1 if math.isfinite(ax.dataLim.x1) else curve.scale.max()
    scales = len(np.unique(curve.scale))
    if scales > 1 and largest > 10 * scales:  # a few scales, far apart
        ax.set(xscale="log", xlim=(0.9 * min(ax.dataLim.x0, curve.scale.min()), 1.1 * largest))
        ax.xaxis.set(major_formatter="{x:,.0f}", minor_formatter=NullFormatter())
    else:
        ax.set(xscale="linear", xlim=(0, largest + max(0.5, 0.025 * largest)))
        whole_ticks(ax.xaxis)


def heat_map_height(rows: int) -> float:
    return min(1.1 + _ROW_INCHES * max(rows, 14), 9)


def scale_columns(ax: Axes, curve: Curve) -> Floats:
    """Give each scale a column of a heat map, and return the columns' edges."""
    scales: Ints = np.unique(curve.scale)
    ax.set_xlabel(scale_label(curve))
    ax.xaxis.set_major_locator(
        MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    )
    ax.xaxis.set_major_formatter(
        lambda x, _: f"{scales[round(x) - 1]:,}" if 1 <= x <= len(scales) else ""
    )
    return np.arange(0.5, len(scales) + 1, dtype=np.float64)


def heat_map(
    ax: Axes,
    blocks: Sequence[tuple[Floats, Floats]],
    names: Sequence[str],
    label: str | None,
    shared: Floats | None = None,
) -> None:
    """Draw blocks of rows from the top down, each given as its columns' edges and its values.

    The colours span the values, or those of `shared`. One that is not finite is grey.
    """
    all_values = np.concatenate([x.ravel() for _, x in blocks]) if shared is None else shared
    finite = all_values[np.isfinite(all_values)]
    norm = Normalize(finite.min(), finite.max()) if len(finite) else Normalize(0, 1)
    colours = matplotlib.colormaps["viridis"].with_extremes(bad=PALE)
    tops = itertools.accumulate((len(values) for _, values in blocks), initial=0)
    for top, (edges, values) in zip(tops, blocks, strict=False):
        rows = np.arange(top, top + len(values) + 1) - 0.5
        ax.pcolormesh(edges, rows, with_gaps(values), cmap=colours, norm=norm, rasterized=True)
    ax.set_ylim(len(names) - 0.5, -0.5)
    width, height = inches_of(ax)
    if isinstance(ax.figure, Page):  # its margins are not yet laid out
        height = ax.get_position().height / 0.77 * ax.figure.get_figheight() - 0.85
    shown = range(0, len(names), math.ceil(len(names) * 0.1 / max(height, 0.3)))
    ticks = [shortened(names[row], max(0.3 * width, 0.5), SMALLEST) for row in shown]
    ax.set_yticks(shown, ticks, size=SMALLEST)
    ax.tick_params("y", length=0)
    ax.spines["left"].set_visible(False)
    if label is not None:
        grey = "\n(grey: not finite)" if len(finite) < len(all_values) else ""
        bar = ax.inset_axes((1.03, 0, 0.03, min(1, 2.2 / max(height, 0.3))))
        ax.figure.colorbar(ScalarMappable(norm, colours), cax=bar, label=label + grey)
