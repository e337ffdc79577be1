"""Choosing a few attributes that together tell the classes apart."""

import itertools
from collections.abc import Iterator
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Ints, text_array
from seqentropy.errors import require_whole
from seqentropy.gain.dataset import Dataset
from seqentropy.gain.information_gain import split_by
from seqentropy.gain.labelled import DatasetOptions, labelled_rows
from seqentropy.gain.permutations import GainKernel
from seqentropy.gain.ranking import Gains
from seqentropy.gain.splits import TIE, first_best
from seqentropy.measures.units import Base, units_per_bit


def select_attributes(
    data: Any, labels: Any = None, *, select: int, base: Base = 2, **source: Unpack[DatasetOptions]
) -> Gains:
    """Pick at most `select` attributes, each time the one that raises the joint gain most.

    A row that is unknown at any chosen attribute is unknown, and a numeric attribute is cut at its
    own best threshold. The choice stops early when no attribute adds anything.

    Parameters
    ----------
    data, labels, base, **source
        As for `attribute_gains`.
    select
        The largest number of attributes to pick.

    Returns
    -------
    Gains
        A row for each attribute in the order chosen, with the gain of the set so far.

    Examples
    --------
    >>> chosen = select_attributes(["AAA", "AAC", "GGA", "GGC"], list("pqrs"), select=3)
    >>> chosen.attribute, chosen.gain
    (array(['1', '3'], dtype=object), array([1., 2.]))
    """
    select = require_whole("select", select, 1, 10_000)
    unit, dataset = units_per_bit(base), labelled_rows(data, labels, source)
    names, known, gains = [], [], []
    for index, rows, gain in itertools.islice(_greedy_steps(dataset), select):
        names.append(dataset.attributes[index].name)
        known.append(rows)
        gains.append(gain * unit)
    return Gains(
        attribute=text_array(names),
        known=np.array(known, np.int64),
        gain=np.array(gains),
        base=base,
        target=dataset.target,
        rows=len(dataset),
        classes=tuple(dataset.classes),
        info=dataset.info,
    )


def _greedy_steps(dataset: Dataset) -> Iterator[tuple[int, int, float]]:
    """Yield the next attribute, the rows known at all so far, and their joint gain."""
    branches = [split_by(dataset, index).branches for index in range(len(dataset.attributes))]
    kernel, chosen_codes, best = GainKernel(dataset), np.zeros(len(dataset), np.int64), 0.0
    while branches:
        gains = np.empty(len(branches))
        for index in progress.tracked(range(len(gains)), "selecting", len(gains), "attribute"):
            codes = _joint_codes(chosen_codes, branches[index])
            [gains[index]] = kernel.of(codes, kernel.observed, numeric=False)
        if gains.max() <= best + TIE:
            return
        index = first_best(gains)
        codes, best = _joint_codes(chosen_codes, branches[index]), float(gains[index])
        chosen_codes = np.where(codes < 0, -1, np.unique(codes, return_inverse=True)[1])
        yield index, int(np.count_nonzero(codes >= 0)), best


def _joint_codes(first: Ints, second: NDArray[Any]) -> Ints:
    """Give each pair of values a code, which is -1 if either is unknown."""
    return np.where((first < 0) | (second < 0), -1, first * (int(second.max()) + 1) + second)
