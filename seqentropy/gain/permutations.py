"""How likely a gain is by chance, judged by shuffling the labels."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, c_log_c
from seqentropy._support.threads import thread_map
from seqentropy.gain._permutations import bits_gained
from seqentropy.gain.dataset import Dataset, known_in_order
from seqentropy.gain.splits import TIE

MAX_PERMUTATIONS = 1_000_000
_LABELS_AT_ONCE = 1 << 22
_SEED = 0


class GainKernel:
    """The gain alone, in compiled code, for where it is needed many times over."""

    def __init__(self, dataset: Dataset) -> None:
        self._classes = len(dataset.classes)
        self._c_log_c = c_log_c(np.arange(len(dataset) + 1))
        self.observed = dataset.labels[None].astype(np.int16)

    def of(self, codes: NDArray[Any], labellings: NDArray[np.int16], *, numeric: bool) -> Floats:
        rows = known_in_order(codes)
        ends = 1 + np.flatnonzero(np.diff(codes[rows], append=-1))
        bits = bits_gained(rows, ends, labellings, self._classes, numeric, self._c_log_c)
        return bits / len(codes)


def p_values(dataset: Dataset, permutations: int, threads: int | None) -> Floats:
    """Return each attribute's chance of gaining as much from shuffled labels. The seed is fixed."""
    gains, random = GainKernel(dataset), np.random.default_rng(_SEED)
    attributes, at_once = range(len(dataset.attributes)), _LABELS_AT_ONCE // len(dataset) + 1

    def as_good(labellings: NDArray[np.int16], attribute: int) -> int:
        numeric = dataset.attributes[attribute].is_numeric
        found = gains.of(dataset.codes[attribute], labellings, numeric=numeric)
        return int(np.count_nonzero(found[1:] > found[0] - TIE))

    counts = np.ones(len(attributes))
    with progress.task("permutations", permutations * len(attributes), "test") as advance:
        for done in range(0, permutations, at_once):
            size = min(at_once, permutations - done)
            shuffled = random.permuted(gains.observed.repeat(size, axis=0), axis=1)
            count = functools.partial(as_good, np.concatenate([gains.observed, shuffled]))
            for attribute, found in enumerate(thread_map(count, attributes, threads)):
                counts[attribute] += found
                advance(size)
    return counts / (permutations + 1)


def q_values(p: Floats, tested: NDArray[np.bool_]) -> Floats:
    """Control the false discovery rate (Benjamini and Hochberg) among the attributes that vary."""
    from scipy.stats import false_discovery_control

    q = p.copy()
    q[tested] = false_discovery_control(p[tested])
    return q
