"""Entropy along each record, and under it the regions that were masked."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from seqentropy._support.arrays import Ints, offsets_of
from seqentropy.alphabet import DNA
from seqentropy.complexity.masked import MaskedRecords
from seqentropy.errors import InputError
from seqentropy.plot.figure_options import FigureOptions, figure_inches, too_small
from seqentropy.plot.overlay import add_legend, next_colour
from seqentropy.plot.style import (
    BLUE,
    PAGE_WIDTH,
    SMALL,
    SMALLEST,
    VERMILION,
    Page,
    add_title,
    escaped,
    inches_of,
    note_empty,
    panel,
    shortened,
    styled,
    text_inches,
    title_text,
    whole_ticks,
    with_unit,
)
from seqentropy.sequence.stream_overview import BinnedRecord, WindowOverview
from seqentropy.sequence.window_layout import WindowOptions
from seqentropy.sequence.window_table import Windows

# In inches.
_LEFT, _RIGHT, _BOTTOM, _GAP, _NARROWEST = 0.6, 0.25, 0.22, 0.45, 1.2
_ROW, _ROW_LABELS, _TITLE_LINE = 1.15, 0.48, 0.16
_MOST_ROWS = 8
_MOST_REGIONS_DRAWN = 300
_STRIP = 0.09
"""The share of a panel's height that masked regions take."""


@styled
def windows(
    result: Windows | Iterable[Windows] | Iterable[MaskedRecords] | WindowOverview,
    *,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw the entropy along each record or region, for the 24 longest at most.

    Panels are as wide as their records are long, but short ones are enlarged until they can be
    read. Where windows outnumber pixels, a band spans their least and greatest value.

    Parameters
    ----------
    result
        What `window_entropy` or `stream_window_entropy` returns. Given what `stream_mask` returns,
        the masked regions are drawn under the entropy.
    ax
        Your own axes, for one record. Each further call adds a line in another colour.
    **options
        `title`, `font` and `size`: see `FigureOptions`.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import seqentropy as se
    >>> result = se.window_entropy(se.read_sequences("data/lambda.fa"), window=500, k=3)
    >>> se.write(se.plot.windows(result), "lambda.png")
    """
    overview = result if isinstance(result, WindowOverview) else WindowOverview()
    if not isinstance(result, WindowOverview):
        for block in [result] if isinstance(result, Windows | MaskedRecords) else result:
            overview.add(block)
    records, settings = overview.longest, overview.options
    if len(records) > 1 and settings:
        if ax:
            raise InputError(f"One `ax` cannot take {len(records)} records. Pass one at a time.")
        return _several(records, overview.records, settings, options)
    figure, ax = panel(ax, PAGE_WIDTH, 2.4, options)
    if not (records and settings):
        note_empty(ax, "No windows")
        add_title(ax, "", options)
        return figure
    record = records[0]
    notes = _notes(records, overview.records, settings)
    # The blank keeps a name that begins with _ in the legend.
    label = f" {escaped(record.name, 30)}, window {settings.window:,}, k = {settings.k}"
    _draw(ax, record, next_colour(ax), label)
    scale, unit = _unit(np.ptp(ax.get_xlim()), settings)
    ax.xaxis.set_major_formatter(lambda x, _: f"{x / scale:,.10g}")
    ax.set(xlabel=f"Position ({unit})", ylabel=with_unit("Entropy", settings.base))
    _set_entropy_range([ax], record.masked is not None)
    if (lines := len(ax.get_legend_handles_labels()[1])) > 1:
        ax.set_ylim(top=ax.get_ylim()[1] + 0.1 * lines * np.ptp(ax.get_ylim()))
    is_alone = not add_legend(ax, least=2)
    add_title(ax, f"{escaped(record.name, 45)}: {notes}" if is_alone else "", options)
    return figure


def _several(
    records: list[BinnedRecord], total: int, settings: WindowOptions, options: FigureOptions
) -> Figure:
    width = figure_inches(options, PAGE_WIDTH, 0)[0]
    room = width - _LEFT - _RIGHT
    rows, are_enlarged = _rows([len(record) for record in records], room)
    notes = _notes(records, total, settings)
    if are_enlarged:
        notes += "; short records enlarged"
    title = title_text(notes[0].upper() + notes[1:], options, width - 0.2)
    top = 0.05 + _TITLE_LINE * len(title.splitlines())
    figure = Page(figure_inches(options, width, top + _ROW * len(rows) + _BOTTOM))
    height = figure.get_figheight()
    row_height = (height - top - _BOTTOM) / len(rows)
    if row_height < _ROW_LABELS + 0.25 or room < _NARROWEST:
        raise too_small(width, height, f"its {len(records)} records take {len(rows)} rows")
    remaining = iter(records)
    for number, row in enumerate(rows, 1):
        left, bottom = _LEFT, height - top - number * row_height + _ROW_LABELS / 2
        for inches, record in zip(row, remaining, strict=False):
            box = left / width, bottom / height, inches / width, (row_height - _ROW_LABELS) / height
            ax = figure.add_axes(box, sharey=figure.axes[0] if figure.axes else None)
            _draw(ax, record, BLUE, "")
            _tick_with_unit(ax, *_unit(len(record), settings))
            ax.tick_params(labelleft=left == _LEFT)
            ax.set_title(shortened(record.name, inches + 0.2), size=SMALL, pad=3)
            left += inches + _GAP
    _set_entropy_range(figure.axes, records[0].masked is not None)
    figure.supxlabel("Position", y=0.05 / height)
    figure.supylabel(with_unit("Entropy", settings.base), x=0.05 / width)
    if title:
        figure.suptitle(title, y=1 - 0.05 / height)
    return figure


def _rows(lengths: list[int], room: float) -> tuple[list[list[float]], bool]:
    """Fill rows with panels' widths on one scale, and say whether any had to be enlarged."""
    rows: list[list[float]] = []
    for across in (1, 2, 3):
        widest = (room - (across - 1) * _GAP) / across
        if rows and widest < _NARROWEST:
            break
        widths = [widest * length / max(*lengths, 1) for length in lengths]
        rows = [[]]
        for width in (max(x, _NARROWEST) for x in widths):
            if rows[-1] and sum(rows[-1]) + _GAP * len(rows[-1]) + width > room + 1e-9:
                rows.append([])
            rows[-1].append(width)
        if len(rows) <= _MOST_ROWS:
            break
    return rows, min(widths) < _NARROWEST


def _unit(length: float, settings: WindowOptions) -> tuple[float, str]:
    if settings.alphabet != DNA:
        return 1, "residues"
    return (1e6, "Mb") if length >= 1e6 else (1e3, "kb") if length >= 3e3 else (1, "bp")


def _tick_with_unit(ax: Axes, scale: float, unit: str) -> None:
    """Name the panel's own unit at its last tick, and keep every label clear of the next panel."""
    (start, end), inches = ax.get_xlim(), inches_of(ax)[0]
    suffix = "" if unit == "residues" else f" {unit}"
    for bins in range(8, 0, -1):
        ticks = MaxNLocator(bins, integer=True, steps=[1, 2, 5, 10]).tick_values(start, end)
        labels = {x: f"{x / scale:,.10g}" for x in map(float, ticks) if start <= x <= end}
        widest = max((text_inches(label + suffix) for label in labels.values()), default=0)
        if inches * (ticks[1] - ticks[0]) / (end - start) > widest + 0.03:
            break

    def fits(x: float) -> bool:
        room = min(x - start, end - x) / (end - start) * inches + _GAP / 2
        return text_inches(labels[x] + suffix) / 2 <= room

    # A label that would reach too far beyond the panel is dropped or, if none is left, moved in.
    inner = {x: label for x, label in labels.items() if fits(x)}
    shown = inner or dict(list(labels.items())[:1])
    texts = [label + suffix if x == max(shown) else label for x, label in shown.items()]
    align = "center" if inner else "left" if sum(shown) < (start + end) / 2 else "right"
    ax.set_xticks(list(shown), texts, ha=align)


def _notes(records: list[BinnedRecord], total: int, settings: WindowOptions) -> str:
    letters = "bases" if settings.alphabet == DNA else "residues"
    notes = [f"windows of {settings.window:,} {letters}, step {settings.step:,}"]
    if settings.k > 1:
        notes.append(f"{settings.k}-mers")
    if any(record.has_range for record in records):
        notes.append("mean and range")
    if regions := [len(record.masked[0]) for record in records if record.masked is not None]:
        drawn = "share" if max(regions) > _MOST_REGIONS_DRAWN else "regions"
        notes.append(f"masked {drawn} in orange" if any(regions) else "nothing masked")
    if len(records) < total:
        notes.append(f"the {len(records)} longest of {total:,}")
    return "; ".join(notes)


def _draw(ax: Axes, record: BinnedRecord, colour: str, label: str) -> None:
    x, mean, least, most = record.curves()
    low, high = ax.get_xlim() if ax.has_data() else (record.start, record.end)
    if record.has_range:
        ax.fill_between(x, least, most, color=colour, alpha=0.3, linewidth=0.3, step="mid")
    ax.plot(x, mean, color=colour, linewidth=0.6 if record.has_range else 0.9, label=label)
    known = np.pad(~np.isnan(mean), 1)
    alone = known[1:-1] & ~known[:-2] & ~known[2:]
    ax.plot(x[alone], mean[alone], "o", color=colour, ms=2.5)
    if not known.any():
        note_empty(ax, "No value")
    if record.masked is not None:
        _draw_masked(ax, record, *record.masked)
    ax.set_xlim(min(low, record.start), max(high, record.end))
    whole_ticks(ax.xaxis, 9)


def _draw_masked(ax: Axes, record: BinnedRecord, starts: Ints, ends: Ints) -> None:
    """Draw each region or, where they would run together, the masked share of 300 stretches."""
    strip: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "color": VERMILION}
    if len(starts) <= _MOST_REGIONS_DRAWN:
        bars = list(zip(starts, ends - starts, strict=True))
        ax.broken_barh(bars, (0.01, _STRIP), lw=0.3, **strip)
        return
    edges = np.linspace(record.start, record.end, _MOST_REGIONS_DRAWN + 1)
    covered = offsets_of(ends - starts)
    up_to = np.interp(edges, np.column_stack([starts, ends]).ravel(), covered.repeat(2)[1:-1])
    share = np.diff(up_to) / np.diff(edges)
    ax.stairs(_STRIP * share / share.max(), edges, fill=True, **strip)
    note = f"up to {share.max():.0%}"
    ax.text(1, _STRIP + 0.01, note, size=SMALLEST, ha="right", c=VERMILION, transform=ax.transAxes)


def _set_entropy_range(axes: list[Axes], has_strip: bool) -> None:
    values = np.concatenate([[], *(np.ravel(x.get_ydata()) for ax in axes for x in ax.lines)])
    bands = [x.get_datalim(ax.transData) for ax in axes for x in ax.collections if x.get_alpha()]
    values = np.concatenate([values, *(band.intervaly for band in bands)])
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    margin = 0.05 * (high - low) or 0.1
    axes[0].set_ylim(low - margin * (6 if has_strip else 1), high + margin)
    axes[0].yaxis.set_major_locator(
        _EntropyTicks(4 if len(axes) > 1 else "auto", steps=[1, 2, 5, 10])
    )


class _EntropyTicks(MaxNLocator):
    """No tick below zero, where the masked regions lie."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        return [tick for tick in super().tick_values(vmin, vmax) if tick > -1e-9]
