"""The multiscale methods: how a measure's estimates at a scale's offsets become one."""

import itertools
import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.series.estimates import MEASURES, TOO_SHORT, Estimate, Measure, Settings, from_pairs


class Method(NamedTuple):
    offsets: Callable[[int], range]
    combine: Callable[[Sequence[Estimate]], Estimate]
    measures: Collection[str] = tuple(MEASURES)

    def estimate(
        self, measure: Measure, values: Floats, settings: Settings, scale: int
    ) -> Estimate:
        each = (_block_sums(values[offset:], scale) for offset in self.offsets(scale))
        return self.combine([measure.estimate(sums, scale, settings) for sums in each])


def _block_sums(values: Floats, scale: int) -> Floats:
    return np.asarray(values[: len(values) // scale * scale].reshape(-1, scale).sum(axis=1))


def _mean(estimates: Sequence[Estimate]) -> Estimate:
    values, shorter, longer, reasons = zip(*estimates, strict=True)
    undefined = (x.reason for x in estimates if math.isnan(x.entropy))
    reason = next(itertools.chain(undefined, filter(None, reasons)), None)
    return Estimate(sum(values) / len(values), sum(shorter), sum(longer), reason)


def _pooled(estimates: Sequence[Estimate]) -> Estimate:
    if all(estimate.reason == TOO_SHORT for estimate in estimates):
        return estimates[0]
    _, shorter, longer, _ = _mean(estimates)
    return from_pairs(shorter, longer)


METHODS = {
    "coarse": Method(lambda scale: range(1), _mean),
    "composite": Method(range, _mean),
    "refined": Method(range, _pooled, ["sample"]),
}
