"""The sequence logo."""

import functools

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath

from seqentropy._support.arrays import Floats, divide_or_nan
from seqentropy.alignment.columns import Profile, column_entropy
from seqentropy.alignment.rows import AlignmentLike
from seqentropy.errors import InputError, warn
from seqentropy.measures.units import max_entropy, nats_per_unit
from seqentropy.plot.style import styled, with_unit
from seqentropy.plot.wrapping import Wrapping, as_written, colour_of, scheme_for

MAX_COLUMNS = 2_000
_STACKS, _NUMBERS = 0.85, 0.3
_THINNEST = 1 / 1000
"""A letter under this share of the axis would be less than a printer's dot."""


@styled
def logo(
    profile: "Profile | AlignmentLike", *, correction: bool = True, scheme: str = "chemistry"
) -> Figure:
    """Draw a stack of letters for each column: as high as its information, as wide as it is full.

    Parameters
    ----------
    profile
        From `column_entropy`, or an alignment to be measured with its defaults.
    correction
        Lower each stack by the information that so few residues would show by chance.
    scheme
        "chemistry", "charge" or "plain".
    """
    profile = profile if isinstance(profile, Profile) else column_entropy(profile)
    if profile.group is not None:
        raise InputError("A logo shows one group: take its rows of the profile first.")
    require_drawable(len(profile))
    colours = scheme_for(profile, scheme)
    heights = letter_heights(profile, correction=correction)
    top = max(max_entropy(profile.alphabet.size, profile.base), heights.sum(axis=1).max())
    if heights.sum() < np.nansum(profile.information[profile.counted > 0]) / 4:
        warn(
            "with so few sequences, the correction removes most of the logo. "
            "See `correction=False`."
        )
    wrapping = Wrapping.of(profile, 40 if len(profile) <= 320 else 60, 0.62, _STACKS + _NUMBERS)
    for index, row in enumerate(wrapping.rows):
        glyphs, faces = [], []
        for x, stack in enumerate(heights[index * wrapping.per_row :][: len(row)]):
            width, order = 0.94 * row.counted[x] / row.rows, np.argsort(stack, kind="stable")
            for residue, ceiling in zip(order, stack[order].cumsum(), strict=True):
                if stack[residue] > _THINNEST * top:
                    letter, height = profile.alphabet.residues[residue], stack[residue]
                    glyph = _glyph(as_written(profile, letter))
                    corner = x - width / 2, ceiling - height
                    glyphs.append(
                        Path(
                            np.multiply(glyph.vertices, [width, height * 0.98]) + corner,
                            glyph.codes,
                        )
                    )
                    faces.append(colour_of(letter, colours))
        ax = wrapping.axes(index, 0, _STACKS)
        ax.add_collection(PathCollection(glyphs, facecolors=faces, linewidths=0), autolim=False)
        ax.set(ylim=(0, top), yticks=np.arange(0, top + 1e-9, 1 if top >= 2 else 0.5))
        wrapping.number(ax, index)
    legend = colours if profile.alphabet.size > len(colours) else {}
    return wrapping.finish(with_unit("Information", profile.base), legend)


def letter_heights(profile: Profile, *, correction: bool) -> Floats:
    """Share each column's information among its residues, as a logo does.

    The correction is Schneider's (1986): (A - 1) / 2n nats for n residues, weighted if they are.
    """
    assert profile.weighted is not None
    residues = profile.weighted.sum(axis=1)
    bias = divide_or_nan(np.full(len(profile), profile.alphabet.size - 1.0), 2 * residues)
    information = profile.information - correction * bias / nats_per_unit(profile.base)
    return (
        np.nan_to_num(divide_or_nan(np.maximum(information, 0), residues))[:, None]
        * profile.weighted
    )


def require_drawable(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"A logo is limited to {MAX_COLUMNS:,} columns, and this has {columns:,}. "
            "Choose some with `range`."
        )


@functools.cache
def _glyph(letter: str) -> Path:
    """Return a letter that fills the unit square. In this font an I has serifs, and stays an I."""
    outline = TextPath(
        (0, 0), letter, size=100, prop=FontProperties(family="DejaVu Sans Mono", weight="bold")
    )
    box = outline.get_extents()
    return Path((np.asarray(outline.vertices) - box.p0) / box.size, outline.codes)
