"""From one series to its curve: every scale, the shuffled control, and the warnings."""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, constant_column
from seqentropy._support.threads import thread_map
from seqentropy.series.coarse_graining import estimate_at_scale
from seqentropy.series.curve import Curve
from seqentropy.series.inputs import TimeSeries
from seqentropy.series.options import CheckedOptions
from seqentropy.series.scales import format_scales
from seqentropy.series.selection import select_points, settings_for, warn_about
from seqentropy.series.templates import Estimate, Settings

_SHUFFLES_OF_SEQUENCES = 10
_SEED = 0


@dataclass(frozen=True)
class CurveMaker:
    """The checked keywords of `multiscale_entropy`, to be applied to one series after another."""

    options: CheckedOptions
    scales: tuple[int, ...]
    method: str
    shuffles: int | None

    def curve(self, series: TimeSeries) -> Curve:
        measure, size = self.options.measure, len(self.scales)
        values = select_points(series, self.options)
        settings = settings_for(values, self.options)
        default = _SHUFFLES_OF_SEQUENCES if series.from_sequence else 0
        shuffles = default if self.shuffles is None else self.shuffles
        versions = itertools.chain([values], _shuffled(values, shuffles))
        estimates = (x for version in versions for x in self._estimates(version, settings))
        found = list(progress.tracked(estimates, series.name, size * (1 + shuffles), "scale"))
        self._explain(series, found[:size], settings)
        nats = np.array([x.entropy for x in found]).reshape(-1, size)
        entropy = nats / self.options.nats_per_unit + 0.0
        mean, sd = _control(series, entropy[0], entropy[1:]) if shuffles else (None, None)
        pairs = np.array([(x.pairs_m, x.pairs_next) for x in found[:size]]).T
        pairs_m, pairs_next = pairs if measure.name == "sample" else np.full(pairs.shape, np.nan)
        return Curve(
            series=constant_column(series.name, size),
            scale=np.array(self.scales),
            points=len(values) // np.array(self.scales),
            entropy=entropy[0],
            pairs_m=pairs_m,
            pairs_next=pairs_next,
            tolerance=np.full(size, settings.tolerance if measure.has_tolerance else np.nan),
            file=constant_column(series.file or None, size),
            shuffled_mean=mean,
            shuffled_sd=sd,
            length=np.full(size, len(values)),
            measure=measure.name,
            method=self.method,
            base=self.options.base,
        )

    def _estimates(self, values: Floats, settings: Settings) -> Iterator[Estimate]:
        measure = self.options.measure
        at = functools.partial(estimate_at_scale, measure, self.method, values, settings)
        # The threads share out the work within a scale of many points, or else whole scales.
        enough = measure.threaded_from if len(self.scales) > 1 else 0
        long = [scale for scale in self.scales if len(values) // scale >= enough]
        yield from map(at, long)
        yield from thread_map(at, self.scales[len(long) :], settings.threads)

    def _explain(self, series: TimeSeries, found: list[Estimate], settings: Settings) -> None:
        """Warn of the values that are not finite, and say why."""
        if not settings.sd and not all(estimate.reason for estimate in found):
            warn_about(series, "is constant, so its entropy is 0.")
        failures: dict[tuple[str, str], list[int]] = {}
        for scale, (entropy, _, _, reason) in zip(self.scales, found, strict=True):
            if reason:
                value = "inf" if math.isinf(entropy) else "NA"
                failures.setdefault((value, reason), []).append(scale)
        if failures:
            causes = (f"{x} at {format_scales(at)} ({why})" for (x, why), at in failures.items())
            usable = self.scales[: self.scales.index(min(map(min, failures.values())))]
            advice = (
                f"The largest usable scale is {usable[-1]}."
                if usable
                else "Not even the first scale is usable."
            )
            warn_about(series, f"is {' and '.join(causes)}. {advice}")


def _shuffled(values: Floats, times: int) -> Iterator[Floats]:
    """Yield permutations of the known values, with the missing ones left in place."""
    if not times:
        return
    random, known = np.random.default_rng(_SEED), ~np.isnan(values)
    for _ in range(times):
        shuffled = values.copy()
        shuffled[known] = random.permutation(values[known])
        yield shuffled


def _control(series: TimeSeries, entropy: Floats, shuffled: Floats) -> tuple[Floats, Floats]:
    """Return the mean and the standard deviation of the shuffles, each of which is a row."""
    if (np.isfinite(entropy) & ~np.isfinite(shuffled).all(axis=0)).any():
        warn_about(series, "has no control at some scales, where a shuffle has no matches.")
    with np.errstate(invalid="ignore"):
        sd = shuffled.std(axis=0, ddof=1) if len(shuffled) > 1 else shuffled[0] * np.nan
    return shuffled.mean(axis=0), sd
