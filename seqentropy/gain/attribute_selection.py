"""Choosing a few attributes that together tell the classes apart."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Ints, text_array
from seqentropy.errors import require_whole
from seqentropy.gain.dataset import Dataset
from seqentropy.gain.information_gain import split_by
from seqentropy.gain.labelled import Source, labelled_rows
from seqentropy.gain.permutations import GainKernel
from seqentropy.gain.ranking import Gains
from seqentropy.gain.splits import TIE, first_best
from seqentropy.measures.units import Base, units_per_bit


class _Step(NamedTuple):
    attribute: str
    known: int
    gain: float


def select_attributes(
    data: Any, labels: Any = None, *, select: int, base: Base = 2, **source: Unpack[Source]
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
    unit, dataset = units_per_bit(base), labelled_rows(data, labels, **source)
    steps = list(itertools.islice(_greedy_steps(dataset), select))
    return Gains(
        attribute=text_array(step.attribute for step in steps),
        known=np.array([step.known for step in steps], np.int64),
        gain=np.array([step.gain for step in steps]) * unit,
        base=base,
        target=dataset.target,
        rows=len(dataset),
        classes=tuple(dataset.classes),
        info=dataset.info,
    )


def _greedy_steps(dataset: Dataset) -> Iterator[_Step]:
    branches = [split_by(dataset, index).branches for index in range(len(dataset.attributes))]
    gains, pattern, best = GainKernel(dataset), np.zeros(len(dataset), np.int64), 0.0
    while branches:
        tried = progress.tracked(branches, "selecting", len(branches), "attribute")
        found = np.array(
            [gains.of(_joined(pattern, own), gains.observed, numeric=False)[0] for own in tried]
        )
        if found.max() <= best + TIE:
            return
        chosen = first_best(found)
        together, best = _joined(pattern, branches[chosen]), float(found[chosen])
        pattern = np.where(together < 0, -1, np.unique(together, return_inverse=True)[1])
        yield _Step(dataset.attributes[chosen].name, int(np.count_nonzero(pattern >= 0)), best)


def _joined(pattern: Ints, codes: NDArray[Any]) -> Ints:
    return np.where((codes < 0) | (pattern < 0), -1, pattern * (int(codes.max()) + 1) + codes)
