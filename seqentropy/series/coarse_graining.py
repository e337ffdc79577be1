"""A measure at one scale: the series is cut into blocks, in one way or in every way."""

import math

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.series.templates import TOO_SHORT, Estimate, Measure, Settings, log_ratio

METHODS = ("coarse", "composite", "refined")


def estimate_at_scale(
    measure: Measure, method: str, values: Floats, settings: Settings, scale: int
) -> Estimate:
    """Measure the blocks that start at the first point, or combine all offsets of the blocks."""
    if method == "coarse":
        return measure.estimate(_block_sums(values, scale), scale, settings)
    offsets = (_block_sums(values[offset:], scale) for offset in range(scale))
    estimates = [measure.estimate(sums, scale, settings) for sums in offsets]
    entropies, pairs_m, pairs_next, reasons = zip(*estimates, strict=True)
    if method == "refined" and set(reasons) != {TOO_SHORT}:
        return log_ratio(sum(pairs_m), sum(pairs_next))
    # The reason for a NaN comes before that for an infinity, as the NaN prevails in the mean.
    undefined = [estimate.reason for estimate in estimates if math.isnan(estimate.entropy)]
    reason = next(filter(None, [*undefined, *reasons]), None)
    return Estimate(sum(entropies) / scale, sum(pairs_m), sum(pairs_next), reason)


def _block_sums(values: Floats, scale: int) -> Floats:
    if scale == 1:
        return values
    return np.asarray(values[: len(values) // scale * scale].reshape(-1, scale).sum(axis=1))
