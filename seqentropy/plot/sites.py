"""What the figures need to know of an alignment's sites, whether those are columns or codons."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar, cast

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts
from seqentropy.alignment.codons import Codons
from seqentropy.alignment.numbering import Numbering
from seqentropy.alignment.profile import Profile
from seqentropy.alignment.scores import ENOUGH_ROWS
from seqentropy.alignment.sites import AlignmentResult
from seqentropy.errors import InputError, require_between, require_choice
from seqentropy.measures.units import max_entropy
from seqentropy.results import Result

SiteResult = Profile | Codons
Table = TypeVar("Table", bound=AlignmentResult)
Kind = TypeVar("Kind", bound=SiteResult)

MOST_PANELS = 12
MIN_OCCUPANCY = 0.5
"""A site with less `occupancy` than this is never named, nor given a consensus letter."""
_SCORES = ("conservation", "entropy", "codon_entropy", "information", "jsd")


def joined_blocks(given: Table | Iterable[Table], *kinds: type[Table]) -> Iterator[Table]:
    """Yield one result for each alignment, given one or many, whole or in a stream's blocks."""
    blocks = given if isinstance(given, Iterable) and not isinstance(given, Result) else [given]
    parts: list[Table] = []
    for block in blocks:
        if not isinstance(block, kinds):
            wanted = " or ".join(kind.__name__ for kind in kinds)
            raise InputError(f"This figure draws a {wanted}, not a {type(block).__name__}.")
        # The blocks of one alignment share its numbering.
        if parts and (block.numbering is not parts[0].numbering or block is parts[0]):
            yield parts[0].joined(parts) if parts[1:] else parts[0]
            parts = []
        parts.append(block)
    if parts:
        yield parts[0].joined(parts) if parts[1:] else parts[0]


def first_results(given: Kind | Iterable[Kind], *kinds: type[Kind]) -> tuple[list[Kind], int]:
    """Return as many alignments' results as one figure can show, and how many there are in all."""
    results = filter(len, joined_blocks(given, *kinds))
    if not (first := list(itertools.islice(results, MOST_PANELS))):
        raise InputError("There is no column to draw.")
    return first, len(first) + sum(1 for _ in results)


def require_score(result: SiteResult, score: str) -> None:
    require_choice("score", score, [x for x in _SCORES if getattr(result, x, None) is not None])


def highest_score(profile: Profile, score: str) -> float:
    """Return the most that a score can be."""
    is_share = score in ("conservation", "jsd")
    most = 1 if is_share else max_entropy(profile.alphabet.size, profile.base)
    return float(np.nanmax(getattr(profile, score), initial=most))


def by_group(result: Kind) -> dict[str, Kind]:
    """Split a result into its groups, in the order in which to show them."""
    if result.group is None:
        return {"": result}
    # Each site lists the same groups in turn, so slices serve and nothing is copied.
    names = list(dict.fromkeys(result.group[: len(result.group_rows)]))
    groups = {name: result.take(slice(i, None, len(names))) for i, name in enumerate(names)}
    if len(result) % len(names) or any((x.group != name).any() for name, x in groups.items()):
        raise InputError("A figure needs the same groups at every site, in their own order.")
    return cast("dict[str, Kind]", groups)


def split_by(result: Table, column: Texts | None) -> list[tuple[str, Table]]:
    """Split rows by the values of a column, if there is one."""
    if column is None:
        return [("", result)]
    return [(name, result.take(column == name)) for name in dict.fromkeys(column)]


def row_counts(result: SiteResult) -> Ints:
    """Return how many rows each site stands for. Codons must be those of one group."""
    if isinstance(result, Profile):
        return result.counted + result.gaps + result.missing
    if result.info.is_reads:
        return result.counted + result.gaps
    rows = result.rows if result.group is None else result.group_rows[result.group[0]]
    return np.full(len(result), rows)


def pooled_residues(groups: Sequence[SiteResult], sites: int | slice) -> Floats:
    """Return the weighted count of each residue at some sites, over all groups."""
    return np.asarray(np.sum([x.weighted[sites] for x in groups if x.weighted is not None], axis=0))


def occupancy(result: SiteResult) -> Floats:
    """Return how full each site is, by the rule of `Profile.occupancy`."""
    if isinstance(result, Profile):
        return result.occupancy
    enough = np.clip(row_counts(result), 1, ENOUGH_ROWS)
    return np.asarray(result.counted / np.maximum(result.counted + result.gaps, enough))


def column_widths(profile: Profile) -> Floats:
    """Return how much of its column a bar or a stack fills.

    That is its occupancy, and less where few fragments reach: from half the rows of the deepest
    column down it narrows, but only to a third, so that its letter can still be read.
    """
    depth = profile.counted + profile.gaps
    return np.asarray(profile.occupancy * np.clip(2 * depth / depth.max(initial=1), 1 / 3, 1))


def shown_columns(profile: Profile, hide_insertions: bool, max_gaps: float | None) -> Profile:
    """Leave out insertions, and columns with over `max_gaps` of gaps and missing letters."""
    if hide_insertions:
        profile = profile.without_insertions()
    if max_gaps is None:
        return profile
    limit = require_between("max_gaps", max_gaps, 0, 1)
    counted = np.bincount(profile.column, profile.counted)[profile.column]
    rows = np.bincount(profile.column, row_counts(profile))[profile.column]
    shown = profile.take(rows - counted <= (limit + 1e-9) * rows)
    if not len(shown):
        raise InputError(f"Every column has more gaps than `max_gaps={limit:g}` allows.")
    return shown


def column_positions(numbering: Numbering, columns: Ints) -> Floats:
    """Return columns' positions, with those that the reference lacks between their neighbours."""
    if numbering.position is None:
        return columns.astype(np.float64)
    known = np.flatnonzero(~np.isnan(numbering.position))
    return np.interp(columns - 1, known, numbering.position[known])


def positions_of(result: SiteResult, *, by_codon: bool) -> Floats:
    """Return where each site is drawn."""
    if isinstance(result, Profile):
        return column_positions(result.numbering, result.column)
    return (result.codon if by_codon else result.position).astype(np.float64)


def are_drawn_by_codon(results: Sequence[SiteResult]) -> bool:
    """Panels share a scale, so they count codons only if each has a single gene."""
    return all(isinstance(x, Codons) and _is_one_gene(x) for x in results)


def _is_one_gene(codons: Codons) -> bool:
    is_all_of_one = not codons.variable_only and (codons.gene == codons.gene[0]).all()
    return len(codons.genes) == 1 or bool(is_all_of_one)
