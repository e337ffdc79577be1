"""The single-scale measures. Each takes one coarse-grained series, and gives nats."""

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, pattern_numbers
from seqentropy._support.threads import thread_map
from seqentropy.measures.shannon import shannon
from seqentropy.series._fuzzy import similarity
from seqentropy.series.matching import count_neighbours, count_pairs, templates_of

TOO_SHORT = "too few points are left for templates"
NO_MATCHES = "no two templates match"
NO_LONGER_MATCHES = "no two templates still match at length m + 1"
CONSTANT = "the series is constant, so no pattern has any weight"

_PAIRS_AT_ONCE = 1 << 24


@dataclass(frozen=True)
class Settings:
    """`tolerance`, `mean` and `sd` are those of the original series, in its own units."""

    m: int
    delay: int
    classes: int
    tolerance: float
    mean: float
    sd: float
    threads: int | None


class Estimate(NamedTuple):
    entropy: float
    pairs_m: int = 0
    pairs_next: int = 0
    reason: str | None = None
    """Why the entropy is not finite."""


class Measure(NamedTuple):
    """`estimate` takes block sums, not means: whole numbers then tie exactly at every scale."""

    estimate: Callable[[Floats, int, Settings], Estimate]
    default_m: int = 2
    least_m: int = 1
    has_tolerance: bool = True
    shares_threads_from: float = math.inf
    """From so many points on, it spreads one estimate over the threads by itself."""


def from_pairs(shorter: Any, longer: Any) -> Estimate:
    """Return ln(B / A), or say why there is no such number."""
    if not shorter:
        return Estimate(math.nan, 0, 0, NO_MATCHES)
    if not longer:
        return Estimate(math.inf, shorter, 0, NO_LONGER_MATCHES)
    return Estimate(math.log(shorter / longer), shorter, longer)


def _whole(sums: Floats, length: int, delay: int) -> NDArray[Any]:
    """Return the templates that have no hole, a row for each coordinate."""
    templates = np.array(templates_of(sums, length, delay))
    return templates.compress(~np.isnan(templates).any(axis=0), axis=1)


def _count_whole(sums: Floats, length: int, delay: int) -> int:
    known = templates_of(~np.isnan(sums), length, delay)
    return int(np.count_nonzero(functools.reduce(np.logical_and, known)))


def _sample(sums: Floats, scale: int, settings: Settings) -> Estimate:
    if _count_whole(sums, settings.m + 1, settings.delay) < 2:
        return Estimate(math.nan, reason=TOO_SHORT)
    tolerance = settings.tolerance * scale
    return from_pairs(*count_pairs(sums, settings.m, settings.delay, tolerance, settings.threads))


def _approximate(sums: Floats, scale: int, settings: Settings) -> Estimate:
    if _count_whole(sums, settings.m + 1, settings.delay) < 2:
        return Estimate(math.nan, reason=TOO_SHORT)

    def phi(length: int) -> float:
        neighbours, times = count_neighbours(
            sums, length, settings.delay, settings.tolerance * scale, settings.threads
        )
        return float((np.log(neighbours / times.sum()) * times).sum() / times.sum())

    return Estimate(phi(settings.m) - phi(settings.m + 1))


def _fuzzy(sums: Floats, scale: int, settings: Settings) -> Estimate:
    longer = _whole(sums, settings.m + 1, settings.delay)
    size = longer.shape[1]
    if size < 2:
        return Estimate(math.nan, reason=TOO_SHORT)
    # With no tolerance at all, only equal templates are similar.
    per_tolerance = 1 / max(settings.tolerance * scale, 1e-300)
    both = [templates - templates.mean(axis=0) for templates in (longer[:-1], longer)]
    rows = _PAIRS_AT_ONCE // size + 1

    def measure(first: int) -> tuple[int, list[float]]:
        end = min(first + rows, size)
        pairs = (end - first) * (2 * size - first - end - 1) // 2
        return pairs, [similarity(templates, first, end, per_tolerance) for templates in both]

    totals = np.zeros(2)
    with progress.task(f"scale {scale}", math.comb(size, 2), "pairs") as advance:
        for pairs, similarities in thread_map(measure, range(0, size, rows), settings.threads):
            totals += similarities
            advance(pairs)
    return from_pairs(*totals.tolist())._replace(pairs_m=0, pairs_next=0)


def _of_patterns(patterns: Ints, weights: Floats | None = None) -> Estimate:
    if not len(patterns):
        return Estimate(math.nan, reason=TOO_SHORT)
    if patterns.max() > len(patterns):
        patterns = np.unique(patterns, return_inverse=True)[1]
    entropy = shannon(np.bincount(patterns, weights), base="e")
    return Estimate(entropy, reason=CONSTANT if math.isnan(entropy) else None)


def _orders(templates: Floats) -> Ints:
    """Number each template's order of values. Of two equal ones, the earlier is the smaller."""
    later_smaller = np.zeros(templates.shape, np.uint8)
    for earlier, later in itertools.combinations(range(len(templates)), 2):
        later_smaller[earlier] += templates[later] < templates[earlier]
    return pattern_numbers(later_smaller)


def _permutation(sums: Floats, scale: int, settings: Settings) -> Estimate:
    return _of_patterns(_orders(_whole(sums, settings.m, settings.delay)))


def _weighted_permutation(sums: Floats, scale: int, settings: Settings) -> Estimate:
    templates = _whole(sums, settings.m, settings.delay)
    # Measured from the first value, equal values have a variance of exactly zero.
    return _of_patterns(_orders(templates), (templates - templates[0]).var(axis=0))


def _dispersion(sums: Floats, scale: int, settings: Settings) -> Estimate:
    from scipy.special import ndtr

    shares = ndtr((sums / scale - settings.mean) / (settings.sd or math.inf))
    classes = np.minimum(np.floor(settings.classes * shares), settings.classes - 1)
    words = _whole(classes, settings.m, settings.delay).astype(np.int64)
    return _of_patterns(pattern_numbers(words))


MEASURES = {
    "sample": Measure(_sample, shares_threads_from=200_000),
    "approximate": Measure(_approximate, shares_threads_from=200_000),
    "fuzzy": Measure(_fuzzy, shares_threads_from=10_000),
    "permutation": Measure(_permutation, 3, 2, has_tolerance=False),
    "weighted-permutation": Measure(_weighted_permutation, 3, 2, has_tolerance=False),
    "dispersion": Measure(_dispersion, has_tolerance=False),
}
