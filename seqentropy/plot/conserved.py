"""The best conserved windows, on the profile that they were found in."""

import dataclasses
from functools import partial
from typing import Unpack

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy.alignment.conserved import ConservedRegions
from seqentropy.plot.captions import title_of
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.overview import Overview
from seqentropy.plot.spikes import ScoreStyle
from seqentropy.plot.style import LABEL, VERMILION, inches_of, styled, text_inches

_LINE, _MOST_LISTED, _MOST_WITH_SPIKES = 0.115, 20, 600
_SHADE = "#F8DFCC"


@styled
def conserved(
    regions: ConservedRegions, *, ax: Axes | None = None, **options: Unpack[FigureOptions]
) -> Figure:
    """Draw the conservation along an alignment, and list the best windows above their places.

    Every window is shaded. The best 20 are listed with their positions and their consensus.

    Parameters
    ----------
    regions
        From `conserved_regions`.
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
    >>> motifs = se.conserved_regions(se.read_alignment("data/globins.sto"), top=3)
    >>> se.plot.conserved(motifs).savefig("motifs.pdf")
    """
    profile = regions.profile
    overview = Overview(
        profile.without_insertions() if profile.numbering.reference else profile, "conservation"
    )
    layout = Layout(ax, options, title_of(profile))
    layout.x_label = overview.x_label
    window = int((regions.end - regions.start).min()) if len(regions) else None
    style = ScoreStyle(1, window, unit=overview.unit, has_spikes=len(profile) <= _MOST_WITH_SPIKES)
    layout.legend += style.legend
    scores = overview.score_track(style, height=1.3)

    def draw(ax: Axes) -> None:
        scores.draw(ax)
        spans = list(zip(regions.start + 0.5, regions.end - regions.start, strict=True))
        ax.broken_barh(spans, (0, 1), color=_SHADE, lw=0.4, zorder=0)

    tracks = [dataclasses.replace(scores, draw=draw)]
    for count in range(min(len(regions), _MOST_LISTED), 0, -1):
        listed = Track(
            _LINE * count, partial(_draw_list, regions.take(slice(count))), overview.limits
        )
        if layout.stretch(fitted := overview.fitted_tracks([listed, *tracks], layout)):
            return layout.draw(fitted)
    return layout.draw(overview.fitted_tracks(tracks, layout))


def _draw_list(regions: ConservedRegions, ax: Axes) -> None:
    """Give each window a line, with its text on the side that has more room."""
    low, high = ax.get_xlim()
    per_inch = (high - low) / inches_of(ax)[0]
    lengths, lefts = regions.end - regions.start, regions.start + 0.5
    ax.barh(range(len(regions)), lengths, 0.6, lefts, color=VERMILION, ec=VERMILION, lw=0.4)
    rows = zip(regions.start + 1, regions.end, regions.consensus, strict=True)
    for rank, (start, end, consensus) in enumerate(rows):
        is_right = high - end >= start - low
        room = (max(high - end, start - low) - 0.5) / per_inch - 0.06
        place = f"{rank + 1}.  {start:,}–{end:,}"
        texts = (f"{place}  {consensus}", place, f"{rank + 1}")
        text = next((x for x in texts if text_inches(x, LABEL) < room), "")
        x = end + 0.5 + 0.04 * per_inch if is_right else start - 0.5 - 0.04 * per_inch
        ax.text(x, rank, text, size=LABEL, ha="left" if is_right else "right", va="center_baseline")
    ax.set(xlim=(low, high), ylim=(len(regions) - 0.5, -0.5))
