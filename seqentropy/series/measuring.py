"""From one series to its curve: every epoch and scale, the shuffled control, and the warnings."""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from seqentropy._support import progress
from seqentropy._support.arrays import Floats, constant_column
from seqentropy._support.threads import thread_map
from seqentropy.series.coarse_graining import estimate_at_scale
from seqentropy.series.curve import Curve
from seqentropy.series.inputs import TimeSeries
from seqentropy.series.outliers import check_outliers
from seqentropy.series.point_selection import select_points, settings_for, warn_about
from seqentropy.series.scales import format_scales
from seqentropy.series.series_options import CheckedOptions, Seconds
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
    epoch: int | Seconds | None
    strict: bool

    def curve(self, series: TimeSeries) -> Curve:
        options, has_epochs = self.options, self.epoch is not None
        selection = select_points(series, options, self.epoch)
        check_outliers(selection, options, self.strict and not has_epochs)
        settings = [settings_for(values, options) for values in selection.epochs]
        if (shuffles := self.shuffles) is None:
            shuffles = _SHUFFLES_OF_SEQUENCES if series.from_sequence else 0
        (epochs, length), size = selection.epochs.shape, len(self.scales)

        estimates = self._of_epochs(selection.epochs, settings, shuffles)
        per_epoch = (1 + shuffles) * size
        found = list(progress.tracked(estimates, series.name, epochs * per_epoch, "scale"))
        unshuffled = [found[first : first + size] for first in range(0, len(found), per_epoch)]
        _warn_of_constants(series, unshuffled, settings)
        _warn_of_failures(series, unshuffled, self.scales)

        # A row for the series itself, and then one for each shuffle.
        nats = np.reshape([x.entropy for x in found], (epochs, 1 + shuffles, size))
        entropy = nats.swapaxes(0, 1).reshape(1 + shuffles, -1) / options.nats_per_unit + 0.0
        mean, sd = _control(series, entropy[0], entropy[1:]) if shuffles else (None, None)
        pairs = np.array([(x.pairs_m, x.pairs_next) for own in unshuffled for x in own]).T
        pairs = pairs if options.measure.name == "sample" else np.full(pairs.shape, np.nan)
        tolerance = [x.tolerance if options.measure.has_tolerance else np.nan for x in settings]
        scale = np.tile(self.scales, epochs)
        start = np.repeat(selection.places[::length][:epochs], size) if has_epochs else None
        return Curve(
            series=constant_column(series.name, len(scale)),
            scale=scale,
            points=length // scale,
            entropy=entropy[0],
            pairs_m=pairs[0],
            pairs_next=pairs[1],
            tolerance=np.repeat(tolerance, size),
            file=constant_column(series.file or None, len(scale)),
            shuffled_mean=mean,
            shuffled_sd=sd,
            epoch=np.repeat(np.arange(1, epochs + 1), size) if has_epochs else None,
            start=start,
            group=None,
            length=np.full(len(scale), length),
            rate=np.full(len(scale), series.rate or np.nan),
            measure=options.measure.name,
            method=self.method,
            base=options.base,
            normalized=options.normalize,
            invalid_points=selection.invalid,
            incomplete_epochs=int(selection.left_over > 0),
        )

    def _of_epochs(
        self, epochs: Floats, settings: list[Settings], shuffles: int
    ) -> Iterable[Estimate]:
        """Give the estimates epoch by epoch: first its own, then those of each shuffle."""

        def of_epoch(index: int) -> Iterator[Estimate]:
            for values in itertools.chain([epochs[index]], _shuffled(epochs[index], shuffles)):
                yield from self._at_scales(values, settings[index])

        if len(epochs) == 1:
            return of_epoch(0)
        threads = self.options.threads_for(epochs.shape[1])
        measured = thread_map(lambda index: list(of_epoch(index)), range(len(epochs)), threads)
        return itertools.chain.from_iterable(measured)

    def _at_scales(self, values: Floats, settings: Settings) -> Iterator[Estimate]:
        measure = self.options.measure
        at = functools.partial(estimate_at_scale, measure, self.method, values, settings)
        # The threads share out the work within a scale of many points, or else whole scales.
        enough = measure.threaded_from if len(self.scales) > 1 else 0
        long = [scale for scale in self.scales if len(values) // scale >= enough]
        yield from map(at, long)
        yield from thread_map(at, self.scales[len(long) :], self.options.threads_for(len(values)))


def _warn_of_constants(
    series: TimeSeries, epochs: list[list[Estimate]], settings: list[Settings]
) -> None:
    constant = sum(
        own.sd == 0 and any(estimate.reason is None for estimate in estimates)
        for estimates, own in zip(epochs, settings, strict=True)
    )
    if constant:
        warn_about(series, f"is constant{_in_epochs(constant, len(epochs))}, so its entropy is 0.")


def _warn_of_failures(
    series: TimeSeries, epochs: list[list[Estimate]], scales: tuple[int, ...]
) -> None:
    """Say at which scales the entropy is not finite, and why."""
    failures: dict[tuple[str, str], set[int]] = defaultdict(set)
    for estimates in epochs:
        for scale, estimate in zip(scales, estimates, strict=True):
            if estimate.reason:
                value = "inf" if math.isinf(estimate.entropy) else "NA"
                failures[value, estimate.reason].add(scale)
    if not failures:
        return
    causes = " and ".join(
        f"{value} at {format_scales(sorted(own))} ({reason})"
        for (value, reason), own in failures.items()
    )
    first_failure = min(set.union(*failures.values()))
    if usable := [scale for scale in scales if scale < first_failure]:
        advice = f"The largest usable scale is {usable[-1]}."
    else:
        advice = f"Not even the first scale is {'always usable' if len(epochs) > 1 else 'usable'}."
    failed = sum(any(estimate.reason for estimate in estimates) for estimates in epochs)
    warn_about(series, f"is {causes}{_in_epochs(failed, len(epochs))}. {advice}")


def _in_epochs(count: int, epochs: int) -> str:
    return f" in {count:,} of {epochs:,} epochs" if epochs > 1 else ""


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
