"""The conservation figure."""

from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy.alignment.features import Feature
from seqentropy.alignment.profile import Profile
from seqentropy.errors import warn
from seqentropy.plot.captions import title_of
from seqentropy.plot.conservation_tracks import ConservationTracks, marks_legend
from seqentropy.plot.features import feature_boxes
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.genome import draw_overview
from seqentropy.plot.layout import Layout
from seqentropy.plot.residues import Scheme
from seqentropy.plot.sites import first_results, require_score, shown_columns
from seqentropy.plot.style import styled
from seqentropy.plot.wrapping import ColumnWidths, Wrapping

MOST_LETTERED = 1_000
_WIDTHS = ColumnWidths(least=0.054, best=0.07, most=0.16)


@styled
def conservation(
    profile: Profile | Iterable[Profile],
    *,
    score: str | None = None,
    scheme: str = "chemistry",
    hide_insertions: bool = False,
    max_gaps: float | None = None,
    features: Sequence[Feature] | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw a bar for each column, above its consensus and its occupancy, wrapped into rows.

    A bar is as high as its score and as wide as its column is full. The rows that `show_rows`
    kept are drawn under the bars, a secondary structure above them, and each group gets bars of
    its own. Where the letters have no room, the figure is the overview that `genome` draws. So it
    is for over 1,000 columns, for a profile with genes or from reads, and for several profiles.

    Parameters
    ----------
    profile
        From `column_entropy`. Of several, the first 12 are drawn.
    score
        "conservation", "entropy", "information" or "jsd". By default conservation, but entropy
        for over 1,000 columns, genes and reads.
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
    >>> profile = se.column_entropy(globins, reference="HBB_HUMAN", show_rows=8)
    >>> se.plot.conservation(profile, size="double").savefig("conservation.pdf")
    """
    given, total = first_results(profile, Profile)
    profiles = [shown_columns(x, hide_insertions, max_gaps) for x in given]
    first = profiles[0]
    is_genome = any(map(_is_genome, profiles))
    has_rows = first.info.first_rows is not None
    score = score or ("entropy" if is_genome and not has_rows else "conservation")
    require_score(first, score)
    colours = Scheme(scheme, first)
    if total == 1 and first.k == 1 and (has_rows or not is_genome):
        layout = Layout(ax, options, title_of(first))
        layout.legend += [*colours.legend, *marks_legend(first, score)]
        wrapping = Wrapping(layout, first, feature_boxes(features, [first])[0])
        bars = ConservationTracks(first, score, colours, wrapping, layout.name_width)
        if tracks := wrapping.tracks(bars.tracks, _WIDTHS, may_be_long=has_rows):
            return layout.draw(tracks)
    figure = draw_overview(profiles, total, score, features, ax, options)
    if has_rows:
        advice = "one alignment at a time" if total > 1 else "a `range` or a larger `size`"
        warn(f"the figure has no room for `show_rows`, and is an overview. Try {advice}.")
    return figure


def _is_genome(profile: Profile) -> bool:
    """Say whether a profile calls for an overview of its variation, rather than for letters."""
    if profile.variable_only:
        columns = int(np.ptp(profile.column)) + 1
    else:
        columns = len(np.unique(profile.column))
    hardly_varies = profile.numbering.gene and columns > 100 and (profile.entropy > 0).mean() < 0.25
    return bool(
        columns > MOST_LETTERED
        or profile.k > 1
        or profile.genes
        or profile.info.is_reads
        or hardly_varies
    )
