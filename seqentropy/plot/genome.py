"""The overview of a whole genome, a gene or a long protein."""

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Unpack

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqentropy.alignment.codons import Codons
from seqentropy.alignment.features import Feature
from seqentropy.alignment.profile import Profile
from seqentropy.errors import InputError
from seqentropy.plot.captions import names_of, shared_label, title_of, title_of_several
from seqentropy.plot.features import feature_boxes
from seqentropy.plot.figure_options import FigureOptions
from seqentropy.plot.layout import Layout, Track
from seqentropy.plot.overview import Overview
from seqentropy.plot.sites import SiteResult, are_drawn_by_codon, first_results, require_score
from seqentropy.plot.spikes import ScoreStyle
from seqentropy.plot.style import escaped, styled

_NARROWEST = 0.3
_MOST_WITH_COVERAGE = 3


@styled
def genome(
    result: SiteResult | Iterable[SiteResult],
    *,
    score: str = "entropy",
    features: Sequence[Feature] | None = None,
    ax: Axes | None = None,
    **options: Unpack[FigureOptions],
) -> Figure:
    """Draw a score along a genome or a gene, above its genes and its coverage.

    Rare variation is drawn as spikes, and the highest are named, as in ``S D614G``. Dense
    variation is drawn as a running mean over pale spikes. A site that few rows occupy is a grey
    hairline, and is never named. Codons are drawn by their own numbers if no result has more than
    one gene. Groups get a panel each, or from seven on a row of a heat map, under their divergence.

    Parameters
    ----------
    result
        From `column_entropy` or `codon_entropy`. Several, such as the segments of a virus or
        samples of reads, get a panel each on one scale, and the first 12 are drawn.
    score
        "entropy", or another column of the result: "codon_entropy", "conservation",
        "information" or "jsd".
    features
        Domains and sites, from `read_features`, in the positions of the x axis.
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
    >>> virus = se.read_alignment("data/synthetic_virus.fa.gz")
    >>> codons = se.codon_entropy(virus, se.read_genes("data/synthetic_virus.gff"))
    >>> se.plot.genome(codons, size=(120, 70)).savefig("genome.pdf")
    """
    return draw_overview(*first_results(result, Profile, Codons), score, features, ax, options)


def draw_overview(
    results: Sequence[SiteResult],
    total: int,
    score: str,
    features: Sequence[Feature] | None,
    ax: Axes | None,
    options: FigureOptions,
) -> Figure:
    """Draw the first of `total` results."""
    for result in results:
        require_score(result, score)
    by_codon = are_drawn_by_codon(results)
    overviews = [Overview(x, score, by_codon=by_codon) for x in results]
    for overview, boxes in zip(overviews, feature_boxes(features, results), strict=True):
        overview.features = boxes
    layout = Layout(ax, options, title_of_several(results, total))
    if total == 1:
        return layout.draw(overviews[0].tracks(layout))
    if any(result.group is not None for result in results):
        raise InputError("Groups can be drawn for only one alignment at a time.")
    return layout.draw(_panels(overviews, layout))


def _panels(overviews: list[Overview], layout: Layout) -> list[Track]:
    """Stack overviews on one scale, each as wide as it is long."""
    results = [overview.result for overview in overviews]
    is_reads = results[0].info.is_reads
    headings = [title_of(x) for x in results]
    if is_reads:
        headings = [escaped(name, 200) for name in names_of(results)]
        _line_up_samples(overviews)
    longest = max(x.span for x in overviews)
    style = ScoreStyle.shared_by([x.scores for x in overviews], longest, overviews[0].unit)
    layout.legend += style.legend
    layout.x_label = shared_label(x.x_label for x in overviews) + overviews[0].x_note
    has_coverage = is_reads or len(overviews) <= _MOST_WITH_COVERAGE
    own = [
        [x.score_track(style, height=0.9), *(x.coverage_tracks() if has_coverage else [])]
        for x in overviews
    ]
    layout.fit_left_margin([track for tracks in own for track in tracks])
    stacked = []
    for overview, heading, (score, *coverage) in zip(overviews, headings, own, strict=True):
        share = max(overview.span / longest, _NARROWEST)
        first, *others = overview.with_annotations([score], coverage, share * layout.track_width)
        tracks = [dataclasses.replace(first, heading=heading, above=0.17), *others]
        stacked += [dataclasses.replace(track, width=share) for track in tracks]
    return stacked


def _line_up_samples(overviews: list[Overview]) -> None:
    """Give the samples of one sequence the same axes, and their genes once, under the last."""
    deepest = max(overview.deepest for overview in overviews)
    for overview in overviews:
        samples = [x for x in overviews if x.result.name == overview.result.name]
        overview.limits = min(x.limits[0] for x in samples), max(x.limits[1] for x in samples)
        overview.deepest = deepest
        if overview is not samples[-1]:
            overview.genes = []
