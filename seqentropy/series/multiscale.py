"""Multiscale entropy: any measure, on the means of ever larger blocks of a series."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Unpack

from seqentropy._support.arrays import constant_column
from seqentropy._support.cluster import for_each_file, map_jobs
from seqentropy.errors import InputError, OptionError, require_choice, require_whole, warn
from seqentropy.series.coarse_graining import METHODS
from seqentropy.series.curve import Curve
from seqentropy.series.dispersion import DISPERSION
from seqentropy.series.fuzzy import FUZZY
from seqentropy.series.inputs import SeriesFiles, TimeSeries, each_series, series_along
from seqentropy.series.measuring import CurveMaker
from seqentropy.series.permutation import PERMUTATION, WEIGHTED_PERMUTATION
from seqentropy.series.sample import APPROXIMATE, SAMPLE
from seqentropy.series.scales import Scales, parse_scales
from seqentropy.series.series_options import CheckedOptions, SeriesOptions, parse_epoch
from seqentropy.series.subjects import match_groups

MAX_SHUFFLES = 10_000
_MEASURES = {
    measure.name: measure
    for measure in (SAMPLE, APPROXIMATE, FUZZY, PERMUTATION, WEIGHTED_PERMUTATION, DISPERSION)
}
MEASURES = tuple(_MEASURES)


class MultiscaleOptions(SeriesOptions, total=False):
    """The keywords of `multiscale_entropy`, which describes them."""

    scales: Scales
    measure: str
    method: str
    m: int | None
    r: float
    tolerance: float | None
    classes: int
    shuffles: int | None
    epoch: int | str | None
    axis: int | None
    groups: Mapping[Any, Any] | None
    strict: bool
    scheduler: str | None


def multiscale_entropy(series: Any, **options: Unpack[MultiscaleOptions]) -> Curve:
    """Return the entropy of a series averaged over blocks of each size, in nats by default.

    The defaults are those of PhysioNet's program (Costa, Goldberger and Peng 2002).

    Parameters
    ----------
    series
        Numbers or a sequence. Or many of them: a list, a mapping, the columns of a table, or
        what `stream_series` or `read_sequences` returns.
    **options
        The keywords below.
    scales
        The sizes of the blocks: "1-20" (the default), "1,2,5", one number or a list.
    measure
        "sample" (the default), "approximate", "fuzzy", "permutation", "weighted-permutation" or
        "dispersion".
    method
        "coarse" (the default) starts the blocks at the first point. "composite" is the mean over
        all offsets of the blocks, and "refined" pools sample entropy's pairs over them.
    m, delay
        The length of a template (2, or 3 for the permutation measures), and the distance between
        its points (1).
    r, tolerance
        How far apart matching values may be, at every scale: `r` standard deviations of the
        original series (0.15) or, if it is given, `tolerance` in the series' own units.
    classes
        The number of amplitude classes for dispersion entropy (6).
    axis
        The axis along which time runs, if `series` is an array of several.
    start, valid, max_points, epoch
        In this order: skip `start` points; drop the values outside `valid`, as (0.3, 2) or
        "0.3-2", and join the rest; keep the first `max_points`; and measure each whole `epoch`
        apart, given in points or, where the sampling rate is known, as "30s".
    keep_outliers, strict
        A series gets a warning if a few outliers set its standard deviation, or if it only rises.
        `keep_outliers` turns that off. `strict` raises an error where the command line stops.
    groups
        A mapping from id to group, for `compare_groups`. An id is a file's name, with or without
        its folder and suffix, or the name of a series that has no file.
    skip_missing
        Leave out the blocks and templates that hold a missing value, which is otherwise an error.
    mapping, alphabet
        The numbers for a sequence's letters: "purine" (the default for DNA), "gc" or "hydropathy".
        `alphabet` is "dna" or "protein", and is detected by default.
    shuffles
        Also measure this many seeded shuffles as a control: by default 10 for a sequence, else 0.
    base, normalize
        Base of the logarithm: "e" (the default) gives nats, and 2 bits. `normalize` divides
        permutation and dispersion entropy by their greatest value instead.
    threads, scheduler
        The number of threads, and the address of a Dask cluster to share out the series or files.

    Returns
    -------
    Curve
        A row for each series, epoch and scale. An infinite or NaN value comes with a warning that
        says why. `summary()` gives the complexity indices.

    Examples
    --------
    >>> curve = multiscale_entropy([1, 2, 3, 1, 2, 3, 1, 2, 4], scales=1)
    >>> curve.pairs_m, curve.pairs_next
    (array([5]), array([3]))
    """
    return Curve.joined(_curves(series, **options))


def stream_multiscale_entropy(series: Any, **options: Unpack[MultiscaleOptions]) -> Iterator[Curve]:
    """Yield the curve of each series as soon as it is measured.

    Parameters
    ----------
    series, **options
        As in `multiscale_entropy`.

    Returns
    -------
    iterator of Curve
        All have the same columns, so that `write` takes them.

    Examples
    --------
    >>> import seqentropy as se
    >>> noise = se.stream_series("data/synthetic_noise.tsv.gz", column="all")
    >>> [curve.series[0] for curve in stream_multiscale_entropy(noise, scales="1-3")]
    ['white', '1/f']
    """
    has_shuffles = set()
    for curve in _curves(series, **options):
        has_shuffles.add(curve.shuffled_mean is not None)
        if len(has_shuffles) > 1:
            raise InputError("Numbers and sequences in one stream need the same `shuffles`.")
        yield curve


def _curves(
    series: Any,
    axis: int | None = None,
    groups: Mapping[Any, Any] | None = None,
    scheduler: str | None = None,
    **keywords: Any,
) -> Iterator[Curve]:
    maker = _curve_maker(**keywords)
    mapping, alphabet = maker.options.mapping, maker.options.alphabet
    if isinstance(series, SeriesFiles) and axis is None:
        files, names = ["stdin" if str(x) == "-" else str(x) for x in series.files], []
        job = functools.partial(_curves_of_file, maker, series.read)
        curves = for_each_file(job, series.files, scheduler)
    else:
        each: Iterable[TimeSeries] = (
            each_series(series, mapping, alphabet)
            if axis is None
            else series_along(series, axis, mapping)[0]
        )
        if groups is not None:
            each = list(each)
            files, names = [x.file for x in each if x.file], [x.name for x in each if not x.file]
        curves = map_jobs(maker.curve, each, scheduler)
    if groups is not None:
        curves = map(functools.partial(_with_group, match_groups(files, names, groups)), curves)
    return _check_comparable(curves, maker)


def _with_group(groups: dict[str, str | None], curve: Curve) -> Curve:
    group = groups[curve.file[0] or curve.series[0]]
    return dataclasses.replace(curve, group=constant_column(group, len(curve)))


def _check_comparable(curves: Iterator[Curve], maker: CurveMaker) -> Iterator[Curve]:
    """Pass the curves on, and at the end warn if they differ in length or in sampling rate."""
    lengths = set()
    rates: dict[str, set[float]] = {}
    for curve in curves:
        own = rates.setdefault(curve.series[0].casefold(), set())
        if curve.rate[0] > 0:
            own.add(round(float(curve.rate[0]), 3))
        if curve.shuffled_mean is None:
            lengths.add(int(curve.length[0]))
        yield curve
    if not rates:
        raise InputError("There is no series to measure.")
    if len(lengths) > 1 and maker.options.max_points is None and maker.epoch is None:
        warn(f"curves compare only at equal length, which `max_points={min(lengths)}` would give.")
    if mixed := next((own for own in rates.values() if len(own) > 1), None):
        warn(
            f"the files hold one channel at {min(mixed):g} and at {max(mixed):g} Hz, so a scale is "
            "not the same time in each. Resample them to one rate before you compare them."
        )


def _curves_of_file(maker: CurveMaker, read: Any, file: Any) -> Iterator[Curve]:
    return map(maker.curve, read(file, maker.options.mapping, maker.options.alphabet))


def _curve_maker(
    scales: Scales = "1-20",
    measure: str = "sample",
    method: str = "coarse",
    m: int | None = None,
    shuffles: int | None = None,
    epoch: int | str | None = None,
    strict: bool = False,
    **keywords: Any,
) -> CurveMaker:
    require_choice("measure", measure, MEASURES)
    require_choice("method", method, METHODS)
    if method == "refined" and measure != "sample":
        raise OptionError(
            "The refined method pools matching pairs, which only sample entropy has. "
            f"For {measure} entropy use `method='composite'`."
        )
    if shuffles is not None:
        shuffles = require_whole("shuffles", shuffles, 0, MAX_SHUFFLES)
    chosen = _MEASURES[measure]
    options = CheckedOptions(chosen, chosen.default_m if m is None else m, **keywords)
    length = None if epoch is None else parse_epoch(epoch)
    return CurveMaker(options, parse_scales(scales), method, shuffles, length, strict)
