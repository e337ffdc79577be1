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
from seqentropy.gain.labelled import Source, labelled_rows
from seqentropy.gain.ranking import Gains
from seqentropy.gain.shuffles import QuickGains
from seqentropy.gain.splits import TIE, best_cut, first_best
from seqentropy.measures.units import Base, units_per_bit


class _Step(NamedTuple):
    attribute: str
    known: int
    gain: float


def select_attributes(
    data: Any, labels: Any = None, *, select: int, base: Base = 2, **source: Unpack[Source]
) -> Gains:
    """Pick at most `select` attributes, each time the one that raises the joint gain most.

    Each row is for the set so far. A row that is unknown at any chosen attribute is unknown, and
    a numeric attribute is cut at its own best threshold. The rest is as for `attribute_gains`.
    """
    require_whole("select", select, 1, 10_000)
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
    )


def _greedy_steps(dataset: Dataset) -> Iterator[_Step]:
    branches = [_branches(dataset, index) for index in range(len(dataset.attributes))]
    gains, pattern, best = QuickGains(dataset), np.zeros(len(dataset), np.int64), 0.0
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


def _branches(dataset: Dataset, index: int) -> NDArray[Any]:
    codes, attribute = dataset.codes[index, :], dataset.attributes[index]
    if not attribute.is_numeric or len(attribute.values) < 2:
        return codes
    return np.where(codes < 0, -1, codes >= best_cut(dataset.counts(index)))


def _joined(pattern: Ints, codes: NDArray[Any]) -> Ints:
    return np.where((codes < 0) | (pattern < 0), -1, pattern * (int(codes.max()) + 1) + codes)
