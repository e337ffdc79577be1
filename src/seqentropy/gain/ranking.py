"""Ranking attributes, or an alignment's sites, by what they say about a label."""

import dataclasses
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np

from seqentropy.alignment.groups import GroupsLike
from seqentropy.alignment.reference import Numbering, Range
from seqentropy.alignment.scan import Reading
from seqentropy.arrays import Floats, Ints, Texts, texts
from seqentropy.errors import InputError, OptionError, require_whole
from seqentropy.gain.dataset import (
    Dataset,
    Names,
    coded_column,
    coded_texts,
    from_table,
    warn_of_ids,
)
from seqentropy.gain.shuffles import MAX_PERMUTATIONS, greedy_set, p_values, q_values
from seqentropy.gain.sites import SiteCounts, count_sites
from seqentropy.gain.splits import (
    Scores,
    bits_in,
    first_best,
    midpoint,
    score_splits,
    two_way_splits,
)
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.numerals import written
from seqentropy.results import Result
from seqentropy.table import Values

_MOST_VALUES_SHOWN = 5
_MOST_GROUPS_SHOWN = 30


class Source(TypedDict, total=False):
    """How labelled data is read: the first three for a table, the rest for an alignment."""

    target: str | None
    nominal: Names
    ignore: Names
    groups: GroupsLike | None
    reference: str | None
    range: Range | None
    keep_end_gaps: bool
    alphabet: str
    threads: int | None


def labelled(
    data: Any, labels: Any, source: Mapping[str, Any], *, with_rows: bool
) -> Dataset | SiteCounts:
    """Read a table with its labels, or an alignment with its groups."""
    get, is_table = source.get, hasattr(data, "items")
    foreign = (
        ("groups", "reference", "range", "keep_end_gaps") if is_table else ("nominal", "ignore")
    )
    if unused := [name for name in foreign if get(name)]:
        kind = "an alignment, which comes with --groups" if is_table else "a table"
        raise OptionError(f"--{unused[0].replace('_', '-')} is for {kind}.")
    if is_table:
        dataset = from_table(data, labels, get("target"), get("nominal", ()), get("ignore", ()))
        warn_of_ids(dataset)
        return dataset
    if (groups := labels if get("groups") is None else get("groups")) is None:
        raise InputError("Give a table with its labels, or an alignment with its groups.")
    reading = Reading(
        get("reference"),
        range=get("range"),
        keep_end_gaps=get("keep_end_gaps", False),
        alphabet=get("alphabet", "auto"),
        threads=get("threads"),
    )
    return count_sites(data, groups, reading, with_rows=with_rows)


def labelled_rows(data: Any, labels: Any, source: Mapping[str, Any]) -> Dataset:
    found = labelled(data, labels, source, with_rows=True)
    dataset = found if isinstance(found, Dataset) else found.varying
    assert dataset is not None
    return dataset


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
    per_bit = math.log(2) / nats_per_unit(base)
    found = labelled(data, labels, source, with_rows=permutations > 0)
    gains = _of_table(found) if isinstance(found, Dataset) else _of_sites(found)
    if permutations:
        dataset = found if isinstance(found, Dataset) else found.varying
        assert dataset is not None
        by_name = zip(
            dataset.attributes, p_values(dataset, permutations, source.get("threads")), strict=True
        )
        tested = {attribute.name: p for attribute, p in by_name if len(attribute.values) > 1}
        p = np.where(gains.known > 0, [tested.get(name, 1.0) for name in gains.attribute], np.nan)
        q = q_values(p, np.array([name in tested for name in gains.attribute]))
        gains = dataclasses.replace(gains, p_value=p, q_value=q)
    assert gains.conditional_entropy is not None
    entropies = {
        "gain": gains.gain * per_bit,
        "conditional_entropy": gains.conditional_entropy * per_bit,
    }
    order = np.argsort(-gains.gain.round(10), kind="stable")
    return dataclasses.replace(gains, base=base, **entropies).take(order)  # type: ignore[arg-type]


def select_attributes(
    data: Any, labels: Any = None, *, select: int, base: Base = 2, **source: Unpack[Source]
) -> Gains:
    """Pick at most `select` attributes, each time the one that raises the joint gain most.

    Each row is for the set so far. A row that is unknown at any chosen attribute is unknown, and
    a numeric attribute is cut at its own best threshold. The rest is as for `attribute_gains`.
    """
    require_whole("select", select, 1, 10_000)
    per_bit = math.log(2) / nats_per_unit(base)
    dataset = labelled_rows(data, labels, source)
    codes = dataset.codes
    for index in (i for i, attribute in enumerate(dataset.attributes) if attribute.is_numeric):
        if len(counts := dataset.counts(index)) > 1:
            codes[index] = np.where(codes[index] < 0, -1, codes[index] > _best_cut(counts))
    steps = list(itertools.islice(greedy_set(dataset, codes), select))
    return Gains(
        texts(dataset.attributes[index].name for index, _, _ in steps),
        np.array([known for _, known, _ in steps], np.int64),
        np.array([gain for _, _, gain in steps]) * per_bit,
        *(base, dataset.target, len(dataset), tuple(dataset.classes)),
    )


def information_gain(
    values: Any, labels: Any, *, nominal: bool | None = None, base: Base = 2
) -> float:
    """Return what the values tell about the labels: their mutual information, in bits by default.

    Numbers with fractions are cut at their best threshold, and anything else is a category,
    unless `nominal` says which. Unknown values lower the gain by their share.

    Examples
    --------
    >>> information_gain(["l", "l", "r", "r"], ["red", "red", "green", "green"])
    1.0
    """
    return float(_of_one(values, labels, nominal).gain * math.log(2) / nats_per_unit(base))


def conditional_entropy(
    values: Any, labels: Any, *, nominal: bool | None = None, base: Base = 2
) -> float:
    """Return the entropy left in the labels once the values are known, as for `information_gain`.

    If the values are clusters, this is the cluster entropy.

    Examples
    --------
    >>> conditional_entropy([0, 0, 1, 1], ["a", "b", "c", "c"])
    0.5
    """
    return float(
        _of_one(values, labels, nominal).conditional_entropy * math.log(2) / nats_per_unit(base)
    )


def one_attribute(values: Any, labels: Any, nominal: bool | None) -> Dataset:
    column, (classes, codes) = (
        Values("values", values),
        coded_texts(Values("labels", labels).texts()),
    )
    if len(column) != len(codes):
        raise InputError(f"There are {len(codes):,} labels for {len(column):,} values.")
    numbers = None if nominal else column.numbers()
    if numbers is None and nominal is False:
        raise InputError("The values must be numbers.")
    as_text = numbers is None or (nominal is None and not np.nansum(numbers % 1))
    attribute, own = coded_column(
        "values", (column.texts() if as_text or numbers is None else numbers)[codes >= 0]
    )
    return Dataset([attribute], own[None], "labels", classes, codes[codes >= 0])


def _of_one(values: Any, labels: Any, nominal: bool | None) -> Scores:
    dataset = one_attribute(values, labels, nominal)
    return score_splits(_split(dataset, 0)[0], max(len(dataset), 1))


def _best_cut(counts: Ints) -> int:
    return first_best(-bits_in(two_way_splits(counts)).sum(axis=1) / counts.sum())


def _split(dataset: Dataset, index: int) -> tuple[Ints, Texts, float]:
    """Return an attribute's counts by branch and class, the branches' names, and its threshold."""
    counts, attribute = dataset.counts(index), dataset.attributes[index]
    if not attribute.is_numeric:
        return counts, attribute.values, math.nan  # type: ignore[return-value]
    if len(counts) < 2:
        return counts, texts(map(written, attribute.values)), math.nan
    cut = _best_cut(counts)
    threshold = midpoint(*attribute.values[cut : cut + 2].tolist())
    halves = np.array([counts[: cut + 1].sum(axis=0), counts[cut + 1 :].sum(axis=0)])
    return halves, texts(["low", "high"]), threshold


def _of_table(dataset: Dataset) -> Gains:
    splits = [_split(dataset, index) for index in range(len(dataset.attributes))]
    scores = Scores(
        *map(np.array, zip(*(score_splits(x, len(dataset)) for x, _, _ in splits), strict=True))
    )
    return Gains(
        attribute=texts(attribute.name for attribute in dataset.attributes),
        **scores._asdict(),
        threshold=np.array([threshold for _, _, threshold in splits]),
        detail=np.concatenate(
            [_details(x[None], names, dataset.classes) for x, names, _ in splits]
        ),
        base=2,
        target=dataset.target,
        rows=len(dataset),
        classes=tuple(dataset.classes),
    )


def _of_sites(sites: SiteCounts) -> Gains:
    return Gains(
        attribute=sites.numbering.labels()[sites.columns],
        **score_splits(sites.counts, sites.rows)._asdict(),
        threshold=np.full(len(sites.columns), np.nan),
        detail=_details(sites.counts, sites.symbols, sites.classes),
        base=2,
        target="group",
        rows=sites.rows,
        classes=tuple(sites.classes),
        column=sites.columns + 1,
        numbering=sites.numbering,
    )


def _details(counts: Ints, values: Texts, classes: Texts) -> Texts:
    """Spell out counts by attribute, value and class, with each class's commonest values first."""
    by_class = counts.transpose(0, 2, 1)[:, :_MOST_GROUPS_SHOWN]
    order = np.argsort(-by_class, axis=2, kind="stable")[..., : _MOST_VALUES_SHOWN + 1]
    ranked = np.take_along_axis(by_class, order, axis=2)
    attribute, label, rank = np.nonzero(ranked)
    entries = zip(
        label.tolist(),
        rank.tolist(),
        values[order[attribute, label, rank]],
        ranked[attribute, label, rank].tolist(),
        strict=True,
    )
    names = classes.tolist()
    words = [
        ", ..."
        if place == _MOST_VALUES_SHOWN
        else f", {value}={count}"
        if place
        else f"; {names[own]}: {value}={count}"
        for own, place, value, count in entries
    ]
    ends = np.searchsorted(attribute, np.arange(len(counts) + 1)).tolist()
    more = "; ..." if len(classes) > _MOST_GROUPS_SHOWN else ""
    return texts(
        "".join(words[a:b])[2:] + more if a < b else None for a, b in itertools.pairwise(ends)
    )
