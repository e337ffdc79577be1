"""The sequence logo."""

import functools
from collections.abc import Sequence
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from seqentropy._support.arrays import Floats, divide_or_nan
from seqentropy.alignment.columns import column_entropy
from seqentropy.alignment.features import Feature
from seqentropy.alignment.profile import Profile
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, warn
from seqentropy.measures.units import max_entropy, nats_per_unit
from seqentropy.plot.captions import group_label, title_of
from seqentropy.plot.features import feature_boxes
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.residues import MONOSPACE, Scheme
from seqentropy.plot.sites import column_widths, first_results, occupancy, shown_columns
from seqentropy.plot.style import note_empty, styled, with_unit
from seqentropy.plot.wrapping import ColumnWidths, Row, Wrapping, score_axis

MAX_STACKS = 2_000
_WIDTHS = ColumnWidths(least=0.054, best=0.095, most=0.22)
_THINNEST = 1 / 500
"""A letter under this share of the axis would be less than a printer's dot."""


@styled
def logo(
    profile: "Profile | AlignmentLike",
    *,
    correction: bool = True,
    scheme: str = "chemistry",
    hide_insertions: bool = False,
    max_gaps: float | None = None,
    features: Sequence[Feature] | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw a stack of letters for each column: as high as its information, as wide as it is full.

    Each group gets a logo of its own, under the divergence among the groups.

    Parameters
    ----------
    profile
        From `column_entropy`, or an alignment to be measured with its defaults.
    correction
        Lower each stack by the information that so few residues would show by chance.
    scheme
        The colours of the residues: "chemistry", "charge" or "plain".
    hide_insertions
        Draw only the columns that the reference has.
    max_gaps
        Hide the columns in which over this share of the rows have no residue.
    features
        Domains and sites, from `read_features`, in the reference's positions.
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
    >>> globins = se.read_alignment("data/globins.sto")
    >>> profile = se.column_entropy(globins, reference="HBB_HUMAN", range="57-106")
    >>> se.plot.logo(profile, title="The haem pocket").savefig("logo.svg")
    """
    profile = profile if isinstance(profile, Profile) else column_entropy(profile)
    if profile.weighted is None:
        raise InputError("A logo shows single letters, and cannot be drawn with `k`.")
    (profile,), _ = first_results(profile, Profile)
    profile = shown_columns(profile, hide_insertions, max_gaps)
    if len(profile) > MAX_STACKS:
        each = " in all its groups" if profile.group is not None else ""
        raise InputError(
            f"A logo is limited to {MAX_STACKS:,} columns{each}, and this has {len(profile):,}. "
            "Choose some with `range`."
        )
    colours = Scheme(scheme, profile)
    layout = Layout(ax, options, title_of(profile))
    if profile.alphabet != DNA:  # a base's letter is its own legend
        layout.legend += colours.legend
    wrapping = Wrapping(layout, profile, feature_boxes(features, [profile])[0])
    stacks = letter_heights(profile, correction=correction).sum(axis=1)
    top = max(max_entropy(profile.alphabet.size, profile.base), stacks.max())

    def draw(group: Profile, row: Row, ax: Axes) -> None:
        heights = letter_heights(group, correction=correction)
        _draw_stacks(ax, row, group, heights, colours, top)
        wrapping.shade_divergent(ax, row)
        score_axis(ax, top)
        if not group.counted[row.columns].any():
            note_empty(ax, "No residue")
        elif not heights.any() and (group.information > 0).any():
            note_empty(ax, "Too few rows")

    def tracks_of(row: Row) -> list[Track]:
        sizes = profile.group_rows
        return [
            Track(
                0.55 if sizes else 0.8,
                functools.partial(draw, group, row),
                row.limits,
                least_height=0.3,
                above=0.08,
                names=[group_label(name, sizes[name], layout.name_width - 0.2)] if sizes else [],
                tick_width=0.22,
                y_label=with_unit("Information", profile.base),
            )
            for name, group in wrapping.groups.items()
        ]

    if not (tracks := wrapping.tracks(tracks_of, _WIDTHS, may_be_long=True)):
        raise layout.too_small("its letters have no room, unless `range` chooses fewer columns")
    if stacks.sum() < np.nansum(profile.information * occupancy(profile)) / 4:
        warn(
            "with so few sequences, the correction removes most of the logo. "
            "Use `correction=False` to keep it."
        )
    return layout.draw(tracks)


def letter_heights(profile: Profile, *, correction: bool) -> Floats:
    """Share each column's information among its residues, as a logo does.

    The correction is Schneider's (1986): (A - 1) / 2n nats for n residues, weighted if they are.
    """
    assert profile.weighted is not None
    residues, information = profile.weighted.sum(axis=1), profile.information
    if correction:
        bias = divide_or_nan(np.full(len(profile), profile.alphabet.size - 1.0), 2 * residues)
        information = information - bias / nats_per_unit(profile.base)
    per_residue = np.nan_to_num(divide_or_nan(np.maximum(information, 0), residues))
    return per_residue[:, None] * profile.weighted


def _draw_stacks(
    ax: Axes, row: Row, profile: Profile, heights: Floats, scheme: Scheme, top: float
) -> None:
    """Stack each column's letters, with the commonest on top."""
    outlines, colours = [], []
    widths = 0.94 * column_widths(profile)
    for x in row.columns:
        stack, width = heights[x], widths[x]
        order = np.argsort(stack, kind="stable")
        for residue, ceiling in zip(order, stack[order].cumsum(), strict=True):
            letter, height = profile.symbols[residue], stack[residue]
            if height > _THINNEST * top:
                glyph = _glyph(letter)
                scaled = np.multiply(glyph.vertices, [width, 0.98 * height])
                outlines.append(
                    Path(scaled + np.array([x - width / 2, ceiling - height]), glyph.codes)
                )
                colours.append(scheme.colour(letter))
    ax.add_collection(PathCollection(outlines, facecolors=colours, linewidths=0), autolim=False)


@functools.cache
def _glyph(letter: str) -> Path:
    """Return a letter that fills the unit square. In this font an I has serifs, and stays an I."""
    outline = TextPath(
        (0, 0), letter, size=100, prop=FontProperties(family=MONOSPACE, weight="bold")
    )
    box = outline.get_extents()
    return Path((np.asarray(outline.vertices) - box.p0) / box.size, outline.codes)
