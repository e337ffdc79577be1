"""Diversity along an alignment, through time, or ranked."""

from collections.abc import Iterable
from typing import Unpack

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy.alignment.diversity import DIVERSITY_SCORES, Diversity
from seqentropy.alphabet import DNA
from seqentropy.errors import InputError, require_choice
from seqentropy.plot.captions import title_of_several
from seqentropy.plot.diversity_ranking import ranked_tracks
from seqentropy.plot.diversity_time import time_tracks
from seqentropy.plot.diversity_windows import window_tracks
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.layout import Layout
from seqentropy.plot.sites import joined_blocks
from seqentropy.plot.style import styled, with_unit


@styled
def diversity(
    result: Diversity | Iterable[Diversity],
    *,
    score: str | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw windows along the alignment, dated groups through time, and anything else ranked.

    Parameters
    ----------
    result
        From `diversity`, or the blocks of `stream_diversity`.
    score
        "entropy" or "pi". By default entropy, but π wherever groups, samples or alignments are
        compared, since entropy rises with the number of rows.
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
    >>> windows = se.diversity(se.read_alignment("data/synthetic_virus.fa.gz"), window=500)
    >>> se.plot.diversity(windows, score="pi").savefig("diversity.pdf")
    """
    results = [x for x in joined_blocks(result, Diversity) if len(x)]
    if not results:
        raise InputError("There is no row to draw.")
    first = results[0]
    score = score or first.score or ("pi" if len(results) > 1 or first.group_rows else "entropy")
    require_choice("score", score, DIVERSITY_SCORES)
    kind = "Nucleotide" if first.alphabet == DNA else "Amino-acid"
    quantity = f"{kind} diversity, π" if score == "pi" else with_unit("Mean entropy", first.base)
    layout = Layout(ax, options, title_of_several(results, len(results)))
    if first.window:
        return layout.draw(window_tracks(results, score, quantity, layout))
    if first.by:
        return layout.draw(time_tracks(results, score, quantity, layout))
    return layout.draw(ranked_tracks(results, score, quantity, layout))
