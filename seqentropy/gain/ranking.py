"""Ranking attributes, or an alignment's sites, by what they say about a label."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.alignment.reference import Numbering
from seqentropy.errors import require_whole
from seqentropy.gain.attribute import Split
from seqentropy.gain.dataset import Dataset
from seqentropy.gain.details import details
from seqentropy.gain.labelled import Source, labelled, rows_of
from seqentropy.gain.shuffles import MAX_PERMUTATIONS, p_values, q_values
from seqentropy.gain.sites import SiteCounts
from seqentropy.gain.splits import Scores, score_splits
from seqentropy.measures.units import Base, units_per_bit
from seqentropy.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class Gains(Result):
    """A row for each attribute, the highest gain first."""

    columns = (
        *("attribute", "known", "gain", "gain_ratio", "gini_gain", "conditional_entropy"),
        *("threshold", "detail", "p_value", "q_value"),
    )

    attribute: Texts
    known: Ints
    gain: Floats
    base: Base
    target: str
    rows: int
    classes: tuple[str, ...]
    gain_ratio: Floats | None = None
    gini_gain: Floats | None = None
    conditional_entropy: Floats | None = None
    threshold: Floats | None = None
    detail: Texts | None = None
    """The values that each class has, with their counts."""
    p_value: Floats | None = None
    q_value: Floats | None = None
    column: Ints | None = None
    """For an alignment's sites, the column's number."""
    numbering: Numbering | None = None


def attribute_gains(
    data: Any,
    labels: Any = None,
    *,
    permutations: int = 0,
    base: Base = 2,
    **source: Unpack[Source],
) -> Gains:
    """Rank a table's columns, or an alignment's, by their information gain about a label.

    Gains are computed on the rows where the attribute is known, and scaled by their share. A
    numeric attribute is cut at its best threshold.

    Parameters
    ----------
    data
        A DataFrame or a mapping from name to values, or an alignment.
    labels
        One for each row. Or else give `target`, the name of a table's column, or for an
        alignment `groups`, a mapping from id to group.
    permutations
        Shuffle the labels so many times, with a fixed seed, for p- and q-values.
    nominal, ignore
        The columns of numbers to take as categories, and the columns to leave out.

    Examples
    --------
    >>> gains = attribute_gains(["AAT", "AAC", "AGT", "AGC"], ["x", "x", "y", "y"])
    >>> gains.attribute[0], gains.detail[0]
    ('2', 'x: A=2; y: G=2')
    """
    require_whole("permutations", permutations, 0, MAX_PERMUTATIONS)
    unit = units_per_bit(base)
    found = labelled(data, labels, with_rows=permutations > 0, **source)
    gains = (
        _of_table(found, base, unit) if isinstance(found, Dataset) else _of_sites(found, base, unit)
    )
    if permutations:
        gains = _tested(gains, rows_of(found), permutations, source.get("threads"))
    # Rounding keeps gains that differ only by the order of a sum in the order of the table.
    return gains.take(np.argsort(-gains.gain.round(10), kind="stable"))


def _of_table(dataset: Dataset, base: Base, unit: float) -> Gains:
    splits = [Split.by(dataset, index) for index in range(len(dataset.attributes))]
    each = [score_splits(split.counts, len(dataset)) for split in splits]
    scores = Scores(*map(np.array, zip(*each, strict=True)))
    return Gains(
        attribute=text_array(attribute.name for attribute in dataset.attributes),
        **scores.times(unit)._asdict(),
        threshold=np.array([split.threshold for split in splits]),
        detail=text_array(details(x.counts[None], x.branches, dataset.classes)[0] for x in splits),
        base=base,
        target=dataset.target,
        rows=len(dataset),
        classes=tuple(dataset.classes),
    )


def _of_sites(sites: SiteCounts, base: Base, unit: float) -> Gains:
    return Gains(
        attribute=sites.numbering.labels()[sites.columns],
        **score_splits(sites.counts, sites.rows).times(unit)._asdict(),
        threshold=np.full(len(sites.columns), np.nan),
        detail=details(sites.counts, sites.symbols, sites.classes),
        base=base,
        target="group",
        rows=sites.rows,
        classes=tuple(sites.classes),
        column=sites.columns + 1,
        numbering=sites.numbering,
    )


def _tested(gains: Gains, dataset: Dataset, permutations: int, threads: int | None) -> Gains:
    """Add p- and q-values. A constant attribute gains as much from any shuffle."""
    found = zip(dataset.attributes, p_values(dataset, permutations, threads), strict=True)
    varying = {attribute.name: p for attribute, p in found if len(attribute.values) > 1}
    p = np.where(gains.known > 0, [varying.get(name, 1.0) for name in gains.attribute], np.nan)
    q = q_values(p, np.array([name in varying for name in gains.attribute]))
    return dataclasses.replace(gains, p_value=p, q_value=q)
