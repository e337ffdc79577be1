"""The conservation figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from seqentropy._support.arrays import Floats, Texts
from seqentropy.alignment.columns import SCORES, Profile
from seqentropy.alignment.reference import name_of
from seqentropy.errors import InputError, require_choice
from seqentropy.measures.units import max_entropy
from seqentropy.plot.genome import genome
from seqentropy.plot.style import (
    BLUE,
    GREY,
    INK,
    PAGE_WIDTH,
    PALE,
    SMALL,
    Page,
    literal,
    score_label,
    styled,
    whole_ticks,
)
from seqentropy.plot.wrapping import (
    Wrapping,
    as_written,
    colour_of,
    position_label,
    scheme_for,
    title_of,
)

MOST_LETTERED = 1_000
MOST_PANELS = 12
_OCCUPIED, _MISSING = "#9AA5AE", "#EDE3C7"
_BARS, _LINE, _STRIP, _NUMBERS = 0.72, 0.125, 0.12, 0.39


@styled
def conservation(
    profile: Profile | Sequence[Profile], *, score: str | None = None, scheme: str = "chemistry"
) -> Figure:
    """Draw a bar for each column, above its residue and its occupancy, wrapped into rows.

    A profile of over 1,000 columns, of groups or with genes is drawn by `genome`. Several
    profiles get a panel each.

    Parameters
    ----------
    score
        "conservation", "entropy", "information" or "jsd".
    scheme
        How to colour a bar by its consensus: "chemistry", "charge" or "plain".
    """
    first, *others = [profile] if isinstance(profile, Profile) else profile
    require_choice(
        "score", score or SCORES[0], [x for x in SCORES if getattr(first, x) is not None]
    )
    if others:
        return _panels([first, *others], score or SCORES[0])
    if len(first) > MOST_LETTERED or first.group is not None or first.genes:
        return genome(first, score=score or "entropy")
    return _lettered(first, score or SCORES[0], scheme)


def _axis_height(profile: Profile, score: str) -> float:
    if score in ("conservation", "jsd"):
        return 1
    most = max_entropy(profile.alphabet.size, profile.base)
    return float(np.nanmax(getattr(profile, score), initial=most))


def _lettered(profile: Profile, score: str, scheme_name: str) -> Figure:
    scheme, top = scheme_for(profile, scheme_name), _axis_height(profile, score)
    lines = {"consensus": "Consensus"}
    if (reference := profile.numbering.reference) is not None:
        lines["residue"] = literal(name_of(reference), 11)
    per_row = 60 if len(profile) <= 180 else 80
    wrapping = Wrapping.of(profile, per_row, 1.0, _BARS + len(lines) * _LINE + _STRIP + _NUMBERS)
    for index, row in enumerate(wrapping.rows):
        values, ax = getattr(row, score), wrapping.axes(index, 0, _BARS)
        _draw_bars(ax, values, [colour_of(letter, scheme) for letter in row.consensus], 0.84)
        ax.plot(
            *np.broadcast_arrays(np.flatnonzero(np.isnan(values)), 0.05 * top),
            "x",
            color=GREY,
            ms=2.5,
            mew=0.5,
        )
        ax.set(ylim=(0, top), xticks=[], axisbelow=True)
        ax.set_yticks(
            [0, 0.5, 1]
            if top == 1
            else np.arange(0, top + 1e-9, 2 if top > 3 else 1 if top >= 2 else 0.5)
        )
        ax.grid(axis="y", color=PALE, linewidth=0.4)
        for number, (field, name) in enumerate(lines.items()):
            _draw_letters(ax, row, getattr(row, field), name, -(number + 0.9) * _LINE / _BARS)
        strip = wrapping.axes(index, _BARS + len(lines) * _LINE + 0.08, _STRIP)
        _draw_occupancy(strip, row)
        wrapping.number(strip, index)
    extras: list[Artist] = []
    if profile.missing.any():
        extras.append(Patch(color=_MISSING, label="Missing"))
    if np.isnan(getattr(profile, score)).any():
        extras.append(
            Line2D([], [], color=GREY, marker="x", ms=3, mew=0.6, ls="", label="No value")
        )
    return wrapping.finish(score_label(score, profile.base), scheme, extras)


def _draw_bars(ax: Axes, heights: Floats, colours: Sequence[str], width: float) -> None:
    x, y = np.arange(len(heights))[:, None], np.nan_to_num(heights)[:, None]
    corners = np.stack([x + width / 2 * np.array([-1, -1, 1, 1]), y * [0, 1, 1, 0]], axis=2)
    ax.add_collection(
        PolyCollection(list(corners), facecolors=colours, linewidths=0), autolim=False
    )


def _draw_letters(ax: Axes, row: Profile, letters: Texts, name: str, y: float) -> None:
    place: dict[str, Any] = {"transform": ax.get_xaxis_transform(), "ha": "center", "va": "center"}
    for x, letter in enumerate(letters):
        text, colour = (as_written(row, letter), INK) if letter else ("–", GREY)
        ax.text(x, y, text, color=colour, family="DejaVu Sans Mono", size=SMALL, **place)
    _name_track(ax, name, y)


def _draw_occupancy(ax: Axes, row: Profile) -> None:
    """Residues rise from below, and missing data hangs from above. What is left is gaps."""
    edges = np.arange(len(row) + 1) - 0.5
    ax.stairs(row.counted / row.rows, edges, fill=True, color=_OCCUPIED, linewidth=0)
    ax.stairs(1 - row.missing / row.rows, edges, baseline=1, fill=True, color=_MISSING, linewidth=0)
    ax.set(ylim=(0, 1), yticks=[])
    ax.spines[:].set(visible=True, color=GREY, linewidth=0.4)
    _name_track(ax, "Occupancy", 0.5)


def _name_track(ax: Axes, name: str, y: float) -> None:
    place: dict[str, Any] = {
        "xycoords": "axes fraction",
        "textcoords": "offset points",
        "ha": "right",
        "va": "center",
    }
    ax.annotate(name, (0, y), (-4, 0), size=6.5, annotation_clip=False, **place)


def _panels(profiles: list[Profile], score: str) -> Figure:
    if any(profile.group is not None for profile in profiles):
        raise InputError("Groups can be drawn for only one alignment at a time.")
    shown = profiles[:MOST_PANELS]
    figure = Page((PAGE_WIDTH, 0.3 + 1.35 * len(shown)), layout="constrained")
    for ax, profile in zip(figure.subplots(len(shown)), shown, strict=True):
        own = profile if profile.numbering.reference is None else profile.without_insertions()
        positions = own.numbering.coordinates[own.column - 1]
        edges = np.append(np.sort(positions) - 0.5, positions.max() + 0.5)
        values = np.nan_to_num(getattr(own, score))[np.argsort(positions)]
        ax.fill_between(edges, np.append(values, 0), step="post", color=BLUE, linewidth=0)
        ax.set(
            xlim=edges[[0, -1]],
            ylim=(0, _axis_height(own, score)),
            xlabel=position_label(own.numbering),
        )
        ax.set_title(title_of(own), size=8)
        whole_ticks(ax.xaxis)
    figure.supylabel(score_label(score, profiles[0].base))
    if len(shown) < len(profiles):
        figure.suptitle(f"The first {len(shown)} of {len(profiles):,} alignments")
    return figure
