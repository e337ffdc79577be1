"""What one attribute says about a label: gain = H(label) - H(label | attribute)."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Texts, text_array
from seqentropy._support.numerals import format_number
from seqentropy.errors import InputError
from seqentropy.gain.dataset import Dataset, encode_column, encode_texts
from seqentropy.gain.splits import Scores, best_cut, midpoint, score_rows
from seqentropy.measures.units import Base, units_per_bit
from seqentropy.table.cells import MemoryColumn


def information_gain(
    values: Any, labels: Any, *, nominal: bool | None = None, base: Base = 2
) -> float:
    """Return what the values tell about the labels: their mutual information, in bits by default.

    Parameters
    ----------
    values
        One for each row. Missing ones, `None` or NaN, lower the gain by their share.
    labels
        The class of each row. Rows with none are left out.
    nominal
        Whether the values are categories, or numbers to be cut at their best threshold. By default
        they are cut only if some have a fraction.
    base
        Base of the logarithm: 2 gives bits.

    Returns
    -------
    float
        NaN if no value is known.

    Examples
    --------
    >>> information_gain(["l", "l", "r", "r"], ["red", "red", "green", "green"])
    1.0
    """
    return float(_scores(values, labels, nominal).gain) * units_per_bit(base)


def conditional_entropy(
    values: Any, labels: Any, *, nominal: bool | None = None, base: Base = 2
) -> float:
    """Return the entropy left in the labels once the values are known, in bits by default.

    If the values are clusters, this is the cluster entropy.

    Parameters
    ----------
    values, labels, nominal, base
        As for `information_gain`.

    Returns
    -------
    float
        The mean over the rows whose value is known, or NaN if there are none.

    Examples
    --------
    >>> conditional_entropy([0, 0, 1, 1], ["a", "b", "c", "c"])
    0.5
    """
    return float(_scores(values, labels, nominal).conditional_entropy) * units_per_bit(base)


def _scores(values: Any, labels: Any, nominal: bool | None) -> Scores:
    dataset = one_attribute(values, labels, nominal)
    return score_rows(split_by(dataset, 0).branches, dataset.labels)


class Split(NamedTuple):
    branches: NDArray[Any]
    """For each row, or -1 where its value is unknown."""
    names: Texts
    threshold: float = math.nan


def split_by(dataset: Dataset, index: int) -> Split:
    """Split by an attribute's values or, if they are numbers, at their best threshold."""
    codes, attribute = dataset.codes[index], dataset.attributes[index]
    if not attribute.is_numeric:
        return Split(codes, attribute.values.astype(object))
    if len(attribute.values) < 2:
        return Split(codes, text_array(map(format_number, attribute.values)))
    ascending, labels = dataset.sorted_by(index)
    high = ascending[best_cut(ascending, labels)]
    threshold = midpoint(attribute.values[high - 1], attribute.values[high])
    return Split(np.where(codes < 0, -1, codes >= high), text_array(["low", "high"]), threshold)


def one_attribute(values: Any, labels: Any, nominal: bool | None) -> Dataset:
    column = MemoryColumn("values", values)
    classes, codes = encode_texts(MemoryColumn("labels", labels).texts())
    if len(column) != len(codes):
        raise InputError(f"There are {len(codes):,} labels for {len(column):,} values.")
    numbers = None if nominal else column.numbers()
    if numbers is None and nominal is False:
        raise InputError("The values must be numbers.")
    if numbers is not None and nominal is None and not np.nansum(numbers % 1):
        numbers = None  # whole numbers are taken for categories
    typed = column.texts() if numbers is None else numbers
    attribute, own = encode_column("values", typed[codes >= 0])
    return Dataset([attribute], own[None], "labels", classes, codes[codes >= 0])
