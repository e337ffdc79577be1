"""Fayyad and Irani's bins: a cut is kept if it gains more bits than it takes to describe."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy._support.numerals import format_number
from seqentropy.errors import InputError
from seqentropy.gain.dataset import Dataset, from_table
from seqentropy.gain.information_gain import one_attribute
from seqentropy.gain.splits import TIE, best_cut, midpoint, total_entropy
from seqentropy.results import Result
from seqentropy.table import Names, Table


@dataclass(frozen=True, eq=False, repr=False)
class Cuts(Result):
    """A row for each cut, by attribute and then ascending."""

    columns = ("attribute", "cut")
    exact_columns = ("cut",)

    attribute: Texts
    cut: Floats
    numeric: tuple[str, ...]
    """All the attributes that were binned, with a cut or without."""

    def apply(self, columns: Any) -> dict[str, Texts]:
        """Replace a table's numbers by their bins.

        Parameters
        ----------
        columns
            A table with the same names. Columns that were not binned are kept as they are.

        Returns
        -------
        dict
            Each column as text, with `None` for a missing value.

        Examples
        --------
        >>> cuts = discretize_table({"x": range(10)}, list("aaaaabbbbb"))
        >>> cuts.apply({"x": [1, 7]})
        {'x': array(['(-inf, 4.5]', '(4.5, inf)'], dtype=object)}
        """
        binned = {}
        for name, column in Table.of(columns).columns.items():
            numbers = column.numbers() if name in self.numeric else None
            if numbers is None and name in self.numeric:
                raise InputError(f"'{name}' holds text, but its bins are for numbers.")
            cuts = self.cut[self.attribute == name]
            binned[name] = column.texts() if numbers is None else _bins(numbers, cuts)
        return binned


def discretize(values: Any, labels: Any) -> Floats:
    """Return the cuts of a number that the minimum description length rule accepts.

    Parameters
    ----------
    values, labels
        A number and a class for each row. Rows that lack either are left out.

    Returns
    -------
    numpy.ndarray
        The cuts, ascending. A value equal to a cut belongs below it, so
        ``numpy.searchsorted(cuts, values)`` gives the bins.

    Examples
    --------
    >>> discretize(range(10), "aaaaabbbbb")
    array([4.5])
    """
    return _cuts(one_attribute(values, labels, nominal=False), 0)


def discretize_table(
    columns: Any,
    labels: Any = None,
    *,
    target: str | None = None,
    nominal: Names = (),
    ignore: Names = (),
) -> Cuts:
    """Find the cuts of every numeric column of a table, as `discretize` does for one.

    Parameters
    ----------
    columns
        A DataFrame, a mapping from name to values, or a matrix of numbers.
    labels, target
        The class of each row, or else the name of the column that holds it.
    nominal, ignore
        Columns of numbers that are not to be cut.

    Returns
    -------
    Cuts
        Its `apply` bins a table.

    Examples
    --------
    >>> import seqentropy as se
    >>> cuts = discretize_table(se.read_table("data/synthetic_assay.csv"), target="outcome")
    >>> cuts.attribute, cuts.cut
    (array(['dose'], dtype=object), array([6.84]))
    """
    dataset = from_table(columns, labels, target, nominal, ignore)
    cuts = {x.name: _cuts(dataset, i) for i, x in enumerate(dataset.attributes) if x.is_numeric}
    names = text_array(name for name, own in cuts.items() for _ in own)
    return Cuts(names, np.concatenate([[], *cuts.values()]), tuple(cuts))


def _cuts(dataset: Dataset, attribute: int) -> Floats:
    (codes, labels), values = dataset.sorted_by(attribute), dataset.attributes[attribute].values
    cuts, pending = [], [(0, len(codes))]
    while pending:
        start, end = pending.pop()
        if start == end or codes[start] == codes[end - 1]:
            continue
        cut = start + best_cut(codes[start:end], labels[start:end])
        if _is_accepted(labels[start:end], cut - start):
            cuts.append(midpoint(values[codes[cut - 1]], values[codes[cut]]))
            pending += [(start, cut), (cut, end)]
    return np.sort(cuts)


def _is_accepted(labels: Ints, below: int) -> bool:
    """Test N × gain > log₂(N − 1) + log₂(3ᵏ − 2) − kH + k₁H₁ + k₂H₂, for k classes in N rows."""
    parts = (labels, labels[:below], labels[below:])
    counts = np.array([np.bincount(part, minlength=labels.max() + 1) for part in parts])
    bits, classes = total_entropy(counts), np.count_nonzero(counts, axis=1)
    whole, left, right = classes * bits / counts.sum(axis=1)
    cost = math.log2(len(labels) - 1) + math.log2(3 ** int(classes[0]) - 2) - whole + left + right
    return bool(bits[0] - bits[1:].sum() > max(cost, TIE * len(labels)))


def _bins(numbers: Floats, cuts: Floats) -> Texts:
    edges = ["-inf", *map(format_number, cuts)]
    closed = [f"({low}, {high}]" for low, high in itertools.pairwise(edges)]
    names = text_array([*closed, f"({edges[-1]}, inf)", None])
    return names[np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers))]
