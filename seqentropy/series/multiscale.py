"""Any measure at many scales."""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, Ints, Texts, constant_column
from seqentropy._support.threads import thread_map
from seqentropy.errors import (
    InputError,
    OptionError,
    require_between,
    require_choice,
    require_whole,
    warn,
)
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.results import Result
from seqentropy.series.estimates import MEASURES, Estimate, Settings
from seqentropy.series.methods import METHODS
from seqentropy.series.samples import Series, as_series
from seqentropy.series.scales import Scales, parse_scales, written_scales

MAX_M = 20
MAX_CLASSES = 1_000
MAX_SHUFFLES = 10_000
MAX_POINTS = 500_000_000
MAX_FUZZY_POINTS = 2_000_000
_SHUFFLES_OF_SEQUENCES = 10
_SEED = 0


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Result):
    """A row for each scale of a series."""

    columns = (
        *("series", "scale", "points", "entropy", "pairs_m", "pairs_next", "tolerance", "file"),
        *("shuffled_mean", "shuffled_sd"),
    )

    series: Texts
    scale: Ints
    points: Ints
    entropy: Floats
    pairs_m: Ints | Floats
    """Sample entropy's pairs that match at length m. NaN for other measures."""
    pairs_next: Ints | Floats
    tolerance: Floats
    """In the series' own units."""
    file: Texts
    shuffled_mean: Floats | None
    shuffled_sd: Floats | None

    measure: str
    method: str
    base: Base
    length: int

    @property
    def complexity_index(self) -> float:
        """The sum of the curve, which is finite only if all its values are."""
        return float(self.entropy.sum())


def multiscale_entropy(
    series: Any,
    *,
    scales: Scales = "1-20",
    measure: str = "sample",
    method: str = "coarse",
    m: int | None = None,
    r: float = 0.15,
    tolerance: float | None = None,
    delay: int = 1,
    classes: int = 6,
    max_points: int | None = None,
    skip_missing: bool = False,
    shuffles: int | None = None,
    mapping: str | None = None,
    base: Base = "e",
    alphabet: str = "auto",
    threads: int | None = None,
) -> Curve:
    """Return the entropy of a series averaged over blocks of each size, in nats by default.

    The defaults are those of PhysioNet's program (Costa, Goldberger and Peng 2002). A value
    that is infinite or NaN comes with a warning that says why.

    Parameters
    ----------
    series
        Numbers, or a sequence, which `mapping` turns into numbers: "purine", "gc" or "hydropathy".
    scales
        "1-20", "1,2,5", one scale or a list of them.
    measure
        "sample", "approximate", "fuzzy", "permutation", "weighted-permutation" or "dispersion".
    method
        "coarse"; "composite", the mean over all offsets of the blocks; or "refined", which
        pools sample entropy's pairs over them.
    m
        The length of a template: 2, or 3 for the permutation measures.
    r, tolerance
        How far apart matching values may be, at every scale: in standard deviations of the
        original series or, if `tolerance` is given, in its own units.
    skip_missing
        Leave out the blocks and templates that hold a NaN. Nothing is joined across it.
    shuffles
        Also measure so many seeded shuffles, as a control. By default 10 for a sequence.

    Examples
    --------
    >>> curve = multiscale_entropy([1, 2, 3, 1, 2, 3, 1, 2, 4], scales=1)
    >>> curve.pairs_m, curve.pairs_next
    (array([5]), array([3]))
    """
    multiscale = Multiscale(
        scales=parse_scales(scales),
        measure=measure,
        method=method,
        m=m,
        r=r,
        tolerance=tolerance,
        delay=delay,
        classes=classes,
        max_points=max_points,
        skip_missing=skip_missing,
        shuffles=shuffles,
        base=base,
        threads=threads,
    )
    return multiscale.curve(as_series(series, mapping, alphabet))


@dataclass(frozen=True)
class Multiscale:
    """The settings of `multiscale_entropy`, ready to be applied to one series after another."""

    scales: tuple[int, ...]
    measure: str
    method: str
    m: int | None
    r: float
    tolerance: float | None
    delay: int
    classes: int
    max_points: int | None
    skip_missing: bool
    shuffles: int | None
    base: Base
    threads: int | None

    def __post_init__(self) -> None:
        require_choice("measure", self.measure, MEASURES)
        require_choice("method", self.method, METHODS)
        if self.measure not in METHODS[self.method].measures:
            raise OptionError(
                f"The {self.method} method pools matching pairs, which only sample entropy has. "
                f"For {self.measure} entropy use the composite method."
            )
        require_whole("m", self.length, MEASURES[self.measure].least_m, MAX_M)
        require_between("r", self.r, 0, 100)
        if self.r >= 5:
            warn(f"r is in standard deviations, so at {self.r:g} all will match. 15% is 0.15.")
        require_between("tolerance", self.tolerance or 0, 0, 1e150)
        require_whole("delay", self.delay, 1, MAX_POINTS)
        require_whole("classes", self.classes, 2, MAX_CLASSES)
        require_whole("shuffles", self.shuffles or 0, 0, MAX_SHUFFLES)
        require_whole(
            "max_points", 1 if self.max_points is None else self.max_points, 1, MAX_POINTS
        )
        nats_per_unit(self.base)

    @property
    def length(self) -> int:
        return MEASURES[self.measure].default_m if self.m is None else self.m

    def curve(self, series: Series) -> Curve:
        series = self._checked(series)
        settings = self._settings(series)
        default = _SHUFFLES_OF_SEQUENCES if series.from_sequence else 0
        shuffles = default if self.shuffles is None else self.shuffles
        versions = itertools.chain([series.values], _shuffled(series.values, shuffles))
        estimates = (x for values in versions for x in self._estimates(values, settings))
        size = len(self.scales)
        found = list(progress.tracked(estimates, series.name, size * (1 + shuffles), "scale"))
        _explain(series, self.scales, found[:size], settings)
        entropy = np.array([x.entropy for x in found]).reshape(-1, size) / nats_per_unit(self.base)
        mean, sd = _control(series, entropy) if shuffles else (None, None)
        pairs = np.array([(x.pairs_m, x.pairs_next) for x in found[:size]]).T
        pairs = pairs if self.measure == "sample" else np.full(pairs.shape, np.nan)
        tolerance = settings.tolerance if MEASURES[self.measure].has_tolerance else np.nan
        return Curve(
            series=constant_column(series.name, size),
            scale=np.array(self.scales),
            points=len(series.values) // np.array(self.scales),
            entropy=entropy[0] + 0.0,
            pairs_m=pairs[0],
            pairs_next=pairs[1],
            tolerance=np.full(size, tolerance),
            file=constant_column(series.source or None, size),
            shuffled_mean=mean,
            shuffled_sd=sd,
            measure=self.measure,
            method=self.method,
            base=self.base,
            length=len(series.values),
        )

    def _checked(self, series: Series) -> Series:
        values = series.values[: self.max_points]
        if len(values) < (self.max_points or 0):
            warn(series.told(f"has only {len(values):,} points, fewer than `max_points`."))
        if len(values) > (most := MAX_FUZZY_POINTS if self.measure == "fuzzy" else MAX_POINTS):
            limit = f"{self.measure} entropy is limited to {most:,}. Use `max_points`."
            raise InputError(series.told(f"has {len(values):,} points, but {limit}"))
        holes = np.flatnonzero(np.isnan(values))
        if len(holes) and not (self.skip_missing or series.from_sequence):
            line = "" if series.lines is None else f" (line {series.lines[holes[0]]})"
            more = f", and {len(holes) - 1:,} more" if len(holes) > 1 else ""
            advice = "Use `skip_missing=True` to measure around the holes."
            raise InputError(series.told(f"is missing value {holes[0] + 1}{line}{more}. {advice}"))
        return dataclasses.replace(series, values=values)

    def _settings(self, series: Series) -> Settings:
        known = series.values[~np.isnan(series.values)]
        varies = len(known) > 1 and known.min() < known.max()
        mean = float(known.mean()) if len(known) else 0.0
        sd = float(known.std(ddof=1)) if varies else 0.0
        tolerance = self.r * sd if self.tolerance is None else self.tolerance
        return Settings(self.length, self.delay, self.classes, tolerance, mean, sd, self.threads)

    def _estimates(self, values: Floats, settings: Settings) -> Iterator[Estimate]:
        measure = MEASURES[self.measure]
        at = functools.partial(METHODS[self.method].estimate, measure, values, settings)
        # The threads share out the blocks of a long series, or else whole scales.
        enough = measure.shares_threads_from if len(self.scales) > 1 else 0
        long = [scale for scale in self.scales if len(values) // scale >= enough]
        yield from map(at, long)
        yield from thread_map(at, self.scales[len(long) :], self.threads)


def _shuffled(values: Floats, times: int) -> Iterator[Floats]:
    """Yield permutations of the known values, with the holes left in place."""
    random, known = np.random.default_rng(_SEED), ~np.isnan(values)
    for _ in range(times):
        shuffled = values.copy()
        shuffled[known] = random.permutation(values[known])
        yield shuffled


def _control(series: Series, entropy: Floats) -> tuple[Floats, Floats]:
    """Return the mean and SD of the shuffles, which follow the series itself in `entropy`."""
    shuffled = entropy[1:]
    if (np.isfinite(entropy[0]) & ~np.isfinite(shuffled).all(axis=0)).any():
        warn(series.told("has no control at some scales, where a shuffle has no matches."))
    with np.errstate(invalid="ignore"):
        spread = shuffled.std(axis=0, ddof=1) if len(shuffled) > 1 else shuffled[0] * np.nan
    return shuffled.mean(axis=0), spread


def _explain(
    series: Series, scales: Sequence[int], found: list[Estimate], settings: Settings
) -> None:
    if not settings.sd and not all(estimate.reason for estimate in found):
        warn(series.told("is constant, so its entropy is 0."))
    failures: dict[tuple[str, str], list[int]] = {}
    for scale, (entropy, _, _, reason) in zip(scales, found, strict=True):
        if reason:
            failures.setdefault(("inf" if math.isinf(entropy) else "NA", reason), []).append(scale)
    if failures:
        causes = (
            f"{value} at {written_scales(at)} ({why})" for (value, why), at in failures.items()
        )
        unbroken = sum(1 for _ in itertools.takewhile(lambda x: not x.reason, found))
        advice = (
            f"The largest usable scale is {scales[unbroken - 1]}."
            if unbroken
            else "Not even the first scale is usable."
        )
        warn(series.told(f"is {' and '.join(causes)}. {advice}"))
