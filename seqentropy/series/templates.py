"""What the measures share: templates (runs of m values), settings, and the form of an estimate."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import Floats, Ints
from seqentropy.measures.shannon import shannon

MAX_POINTS = 500_000_000

TOO_SHORT = "too few points are left for templates"
_NO_MATCHES = "no two templates match"
_NO_LONGER_MATCHES = "no two templates still match at length m + 1"
_CONSTANT = "the series is constant, so no pattern has any weight"


class Settings(NamedTuple):
    """`tolerance`, `mean` and `sd` are those of the series at scale 1, in its own units."""

    m: int
    delay: int
    classes: int
    tolerance: float
    mean: float
    sd: float
    threads: int | None


class Estimate(NamedTuple):
    entropy: float
    """In nats."""
    pairs_m: int = 0
    pairs_next: int = 0
    reason: str | None = None
    """Why the entropy is not finite."""


class Measure(NamedTuple):
    name: str
    estimate: Callable[[Floats, int, Settings], Estimate]
    """Takes the sums of blocks and their size. Unlike means, sums of whole numbers tie exactly."""
    default_m: int = 2
    least_m: int = 1
    has_tolerance: bool = True
    ignores_amplitude: bool = False
    maximum: Callable[[int, int], float] | None = None
    """The greatest entropy, in nats, for a length of template and a number of classes."""
    max_points: int = MAX_POINTS
    job_from: int = 2_000
    """Fewer points than this take less time than handing them to a thread."""
    threaded_from: float = math.inf
    """From this many points on, one estimate is worth spreading over the threads."""


def template_columns(values: NDArray[Any], length: int, delay: int) -> list[NDArray[Any]]:
    """Return the first values of all templates, then their second values and so on, as views."""
    starts = max(len(values) - (length - 1) * delay, 0)
    return [values[axis * delay :][:starts] for axis in range(length)]


def complete_templates(values: Floats, length: int, delay: int) -> Floats:
    """Return the templates that have no missing value, one in each column."""
    templates = np.array(template_columns(values, length, delay))
    missing = np.isnan(templates).any(axis=0)
    return templates.compress(~missing, axis=1) if missing.any() else templates


def log_ratio(pairs_m: Any, pairs_next: Any) -> Estimate:
    """Return ln(B / A), or say why there is no such number."""
    if not pairs_m:
        return Estimate(math.nan, 0, 0, _NO_MATCHES)
    if not pairs_next:
        return Estimate(math.inf, pairs_m, 0, _NO_LONGER_MATCHES)
    return Estimate(math.log(pairs_m / pairs_next), pairs_m, pairs_next)


def pattern_entropy(patterns: Ints, weights: Floats | None = None) -> Estimate:
    """Return the Shannon entropy of numbered patterns."""
    if not len(patterns):
        return Estimate(math.nan, reason=TOO_SHORT)
    if patterns.max() > len(patterns):
        patterns = np.unique(patterns, return_inverse=True)[1]
    entropy = shannon(np.bincount(patterns, weights), base="e")
    return Estimate(entropy, reason=_CONSTANT if math.isnan(entropy) else None)
