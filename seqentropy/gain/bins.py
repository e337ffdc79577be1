"""Fayyad and Irani's bins: cut where the gain pays for describing the cut."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats, Ints, Texts, text_array
from seqentropy._support.numerals import format_number
from seqentropy.gain.attribute import one_attribute
from seqentropy.gain.dataset import Dataset, Names, from_table
from seqentropy.gain.splits import TIE, best_cut, bits_in, midpoint
from seqentropy.results import Result
from seqentropy.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Cuts(Result):
    """A row for each cut, by attribute and then ascending."""

    columns = ("attribute", "cut")

    attribute: Texts
    cut: Floats
    numeric: tuple[str, ...]
    """All the attributes that were binned, with a cut or without."""

    def apply(self, columns: Any) -> dict[str, Texts]:
        """Return a table as text, with its numbers replaced by bins such as "(5.55, 6.15]"."""
        binned = {}
        for name, column in Table.of(columns).columns.items():
            numbers = column.numbers() if name in self.numeric else None
            cuts = self.cut[self.attribute == name]
            binned[name] = column.texts() if numbers is None else _bins(numbers, cuts)
        return binned


def discretize(values: Any, labels: Any) -> Floats:
    """Return the cuts, ascending, that the minimum description length rule accepts.

    A value equal to a cut belongs below it, so ``numpy.searchsorted(cuts, values)`` gives bins.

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
    """Find the cuts of every numeric column, as `discretize` does. `Cuts.apply` then bins them."""
    dataset = from_table(columns, labels, target, nominal, ignore)
    cuts = {x.name: _cuts(dataset, i) for i, x in enumerate(dataset.attributes) if x.is_numeric}
    names = text_array(name for name, own in cuts.items() for _ in own)
    return Cuts(names, np.concatenate([[], *cuts.values()]), tuple(cuts))


def _cuts(dataset: Dataset, attribute: int) -> Floats:
    counts, values = dataset.counts(attribute), dataset.attributes[attribute].values.tolist()
    cuts, pending = [], [(0, len(counts))]
    while pending:
        low, high = pending.pop()
        if (below := _accepted_cut(counts[low:high])) is not None:
            cuts.append(midpoint(values[low + below - 1], values[low + below]))
            pending += [(low, low + below), (low + below, high)]
    return np.sort(cuts)


def _accepted_cut(counts: Ints) -> int | None:
    """Return how many values lie below the best cut, if it is worth its cost."""
    if len(counts) < 2:
        return None
    rows, below = int(counts.sum()), best_cut(counts)
    parts = np.array([part.sum(axis=0) for part in (counts, counts[:below], counts[below:])])
    bits, classes = bits_in(parts), np.count_nonzero(parts, axis=1)
    whole, left, right = classes * bits / parts.sum(axis=1)
    cost = math.log2(rows - 1) + math.log2(3 ** int(classes[0]) - 2) - whole + left + right
    return below if bits[0] - bits[1:].sum() > max(cost, TIE * rows) else None


def _bins(numbers: Floats, cuts: Floats) -> Texts:
    edges = itertools.pairwise(["-inf", *map(format_number, cuts), "inf"])
    names = text_array(
        [*(f"({low}, {high}{')' if high == 'inf' else ']'}" for low, high in edges), None]
    )
    return names[np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers))]
