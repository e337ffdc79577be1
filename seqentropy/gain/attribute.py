"""What one attribute says about a label."""

import math
from typing import Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy._support.numerals import format_number
from seqentropy.errors import InputError
from seqentropy.gain.dataset import Dataset, coded_column, coded_texts
from seqentropy.gain.splits import Scores, best_cut, midpoint, score_splits
from seqentropy.measures.units import Base, units_per_bit
from seqentropy.table.columns import Values


class Split(NamedTuple):
    counts: Ints
    """By branch and class."""
    branches: Texts
    threshold: float = math.nan

    @classmethod
    def by(cls, dataset: Dataset, index: int) -> "Split":
        """Split by an attribute's values or, if they are numbers, at their best threshold."""
        counts, attribute = dataset.counts(index), dataset.attributes[index]
        values = attribute.values.tolist()
        if not attribute.is_numeric:
            return cls(counts, text_array(values))
        if len(values) < 2:
            return cls(counts, text_array(map(format_number, values)))
        below = best_cut(counts)
        halves = np.add.reduceat(counts, [0, below])
        return cls(halves, text_array(["low", "high"]), midpoint(values[below - 1], values[below]))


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
    return float(_scores(values, labels, nominal).gain) * units_per_bit(base)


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
    return float(_scores(values, labels, nominal).conditional_entropy) * units_per_bit(base)


def one_attribute(values: Any, labels: Any, nominal: bool | None) -> Dataset:
    typed = _typed(Values("values", values), nominal)
    classes, codes = coded_texts(Values("labels", labels).texts())
    if len(typed) != len(codes):
        raise InputError(f"There are {len(codes):,} labels for {len(typed):,} values.")
    attribute, own = coded_column("values", typed[codes >= 0])
    return Dataset([attribute], own[None], "labels", classes, codes[codes >= 0])


def _typed(column: Values, nominal: bool | None) -> Texts | Floats:
    numbers = None if nominal else column.numbers()
    if numbers is not None and (nominal is False or np.nansum(numbers % 1)):
        return numbers
    if nominal is False:
        raise InputError("The values must be numbers.")
    return column.texts()


def _scores(values: Any, labels: Any, nominal: bool | None) -> Scores:
    dataset = one_attribute(values, labels, nominal)
    return score_splits(Split.by(dataset, 0).counts, max(len(dataset), 1))
