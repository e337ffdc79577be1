"""Ranking attributes, or an alignment's sites, by what they say about a label."""

import dataclasses
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy.alignment.sites import AlignmentInfo
from seqentropy.errors import require_whole
from seqentropy.gain.dataset import Dataset
from seqentropy.gain.details import detail_of_rows, details
from seqentropy.gain.information_gain import split_by
from seqentropy.gain.labelled import DatasetOptions, alignment_selection, table_dataset
from seqentropy.gain.permutations import MAX_PERMUTATIONS, p_values, q_values
from seqentropy.gain.site_attributes import SiteCounts, count_sites
from seqentropy.gain.splits import Scores, score_rows, score_splits
from seqentropy.measures.units import Base, units_per_bit
from seqentropy.results import Result
from seqentropy.table import is_table

_COUNTS_AT_ONCE = 1 << 20
_SITES_AT_ONCE = 1 << 15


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
    info: AlignmentInfo | None = None
    """For an alignment, what was counted."""

    @property
    def exact_columns(self) -> tuple[str, ...]:  # type: ignore[override]
        """An alignment has no thresholds, and exact columns are slow to write for a genome."""
        return ("threshold",) if self.info is None else ()


def attribute_gains(
    data: Any,
    labels: Any = None,
    *,
    permutations: int = 0,
    base: Base = 2,
    **source: Unpack[DatasetOptions],
) -> Gains:
    """Rank a table's columns, or an alignment's, by their information gain about a label.

    Gains are computed on the rows where the attribute is known, and scaled by their share. A
    numeric attribute is cut at its best threshold.

    Parameters
    ----------
    data
        A table (a DataFrame, a mapping from name to values or a matrix of numbers) or an alignment.
    labels
        The class of each row. Or else give `target` or `groups`.
    permutations
        Number of times to shuffle the labels, with a fixed seed, for p- and q-values.
    base
        Base of the logarithm: 2 gives bits.
    **source
        For a table: `target`, the column of labels; `nominal`, columns to take as categories
        exactly as typed; and `ignore`, columns to leave out. For an alignment: `groups`, a mapping
        from id to group, and the options of `column_entropy` that choose rows and columns.

    Returns
    -------
    Gains
        A row for each attribute, the highest gain first. One with no known value has NaN.

    Examples
    --------
    >>> gains = attribute_gains(["AAT", "AAC", "AGT", "AGC"], ["x", "x", "y", "y"])
    >>> gains.attribute[0], gains.detail[0]
    ('2', 'x: A=2; y: G=2')
    """
    return next(_ranked(data, labels, permutations, base, source, sites_at_once=sys.maxsize))


def stream_attribute_gains(
    data: Any,
    labels: Any = None,
    *,
    permutations: int = 0,
    base: Base = 2,
    **source: Unpack[DatasetOptions],
) -> Iterator[Gains]:
    """Yield the rows of `attribute_gains` in blocks, so that a genome's are never held at once.

    Parameters
    ----------
    data, labels, permutations, base, **source
        As for `attribute_gains`.

    Returns
    -------
    Iterator[Gains]
        The first block has the highest gains.

    Examples
    --------
    >>> blocks = stream_attribute_gains(["AAT", "AAC", "AGT", "AGC"], ["x", "x", "y", "y"])
    >>> next(blocks).attribute[0]
    '2'
    """
    # The q-values depend on all rows.
    sites_at_once = sys.maxsize if permutations else _SITES_AT_ONCE
    return _ranked(data, labels, permutations, base, source, sites_at_once)


def _ranked(
    data: Any,
    labels: Any,
    permutations: int,
    base: Base,
    source: DatasetOptions,
    sites_at_once: int,
) -> Iterator[Gains]:
    permutations = require_whole("permutations", permutations, 0, MAX_PERMUTATIONS)
    unit = units_per_bit(base)
    dataset: Dataset | None
    if is_table(data):
        dataset = table_dataset(data, labels, source)
        blocks = iter([_of_table(dataset, base, unit)])
    else:
        sites = count_sites(data, alignment_selection(labels, source), with_rows=permutations > 0)
        blocks, dataset = _of_sites(sites, base, unit, sites_at_once), sites.varying
    if dataset is None or not permutations:
        return blocks
    return iter([_with_p_values(next(blocks), dataset, permutations, source.get("threads"))])


def _ranks(gain: Floats) -> Ints:
    """Number the distinct gains from the highest down, with NaN last.

    Rounding ties gains that differ only by the order of a sum. The ranks are narrow integers,
    which NumPy sorts in linear time.
    """
    distinct, ranks = np.unique(-gain.round(10), return_inverse=True)
    return ranks.astype(np.min_scalar_type(len(distinct)))


def _of_table(dataset: Dataset, base: Base, unit: float) -> Gains:
    scores, thresholds, detail = [], [], []
    for index in range(len(dataset.attributes)):
        branches, names, threshold = split_by(dataset, index)
        scores.append(score_rows(branches, dataset.labels))
        thresholds.append(threshold)
        detail.append(detail_of_rows(branches, dataset.labels, names, dataset.classes))
    by_score = Scores(*map(np.array, zip(*scores, strict=True)))
    gains = Gains(
        attribute=text_array(attribute.name for attribute in dataset.attributes),
        **by_score.in_unit(unit)._asdict(),
        threshold=np.array(thresholds),
        detail=text_array(detail),
        base=base,
        target=dataset.target,
        rows=len(dataset),
        classes=tuple(dataset.classes),
    )
    return gains.take(np.argsort(_ranks(gains.gain), kind="stable"))


def _of_sites(sites: SiteCounts, base: Base, unit: float, sites_at_once: int) -> Iterator[Gains]:
    """Score each pattern of counts once, and rank the sites before their columns are made."""
    blocks = np.array_split(sites.patterns, sites.patterns.size // _COUNTS_AT_ONCE + 1)
    each = (score_splits(block, sites.info.rows) for block in blocks)
    scores = Scores(*map(np.concatenate, zip(*each, strict=True))).in_unit(unit)
    detail = details(sites.patterns, sites.symbols, sites.classes)
    order = np.argsort(_ranks(scores.gain)[sites.pattern], kind="stable")
    for start in range(0, len(order), sites_at_once):
        chosen = order[start : start + sites_at_once]
        pattern, columns = sites.pattern[chosen], sites.columns[chosen]
        yield Gains(
            attribute=sites.info.numbering.labels(columns),
            **{name: score[pattern] for name, score in scores._asdict().items()},
            threshold=np.broadcast_to(np.nan, len(columns)),
            detail=detail[pattern],
            base=base,
            target="group",
            rows=sites.info.rows,
            classes=tuple(sites.classes),
            column=columns + 1,
            info=sites.info,
        )


def _with_p_values(gains: Gains, dataset: Dataset, permutations: int, threads: int | None) -> Gains:
    """Add p- and q-values. A constant attribute gains as much from any shuffle."""
    found = zip(dataset.attributes, p_values(dataset, permutations, threads), strict=True)
    varying = {attribute.name: p for attribute, p in found if len(attribute.values) > 1}
    p = np.where(gains.known > 0, [varying.get(name, 1.0) for name in gains.attribute], np.nan)
    q = q_values(p, np.array([name in varying for name in gains.attribute]))
    return dataclasses.replace(gains, p_value=p, q_value=q)
