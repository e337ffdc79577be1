"""The keywords that every measure of a series takes, and their checks."""

import math
import re
from dataclasses import dataclass
from typing import Any, TypedDict

from seqentropy._support.threads import thread_count
from seqentropy.errors import OptionError, require_between, require_whole, warn
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.series.templates import MAX_POINTS, Measure

MAX_M = 20
MAX_CLASSES = 1_000
LARGEST_VALUE = 1e150
"""Squares of larger values would overflow."""
_NUMBER = r"\s*([-+]?(?:inf|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?))\s*"


class SeriesOptions(TypedDict, total=False):
    """The keywords that every measure of a series takes. `multiscale_entropy` describes them."""

    delay: int
    start: int
    valid: str | tuple[float, float] | None
    keep_outliers: bool
    normalize: bool
    max_points: int | None
    skip_missing: bool
    mapping: str | None
    alphabet: str
    base: Base
    threads: int | None


@dataclass
class CheckedOptions:
    """A measure with its keywords, as Python's own numbers and within their limits."""

    measure: Measure
    m: int
    r: float = 0.15
    tolerance: float | None = None
    classes: int = 6
    delay: int = 1
    start: int = 0
    valid: Any = None
    keep_outliers: bool = False
    normalize: bool = False
    max_points: int | None = None
    skip_missing: bool = False
    mapping: str | None = None
    alphabet: str = "auto"
    base: Base = "e"
    threads: int | None = None

    def __post_init__(self) -> None:
        self.m = require_whole("m", self.m, self.measure.least_m, MAX_M)
        self.r = require_between("r", self.r, 0, 100)
        if self.r >= 5:
            warn(f"`r` is in standard deviations, so at {self.r:g} all will match. 15% is 0.15.")
        self.classes = require_whole("classes", self.classes, 2, MAX_CLASSES)
        self.delay = require_whole("delay", self.delay, 1, MAX_POINTS)
        if self.tolerance is not None:
            self.tolerance = require_between("tolerance", self.tolerance, 0, LARGEST_VALUE)
        if self.max_points is not None:
            self.max_points = require_whole("max_points", self.max_points, 1, MAX_POINTS)
        self.start = require_whole("start", self.start, 0, 2**62)
        if self.valid is not None:
            self.valid = _parse_range(self.valid)
        self.nats_per_unit = nats_per_unit(self.base)
        if self.normalize:
            if self.measure.maximum is None:
                raise OptionError(
                    f"{self.measure.name.capitalize()} entropy has no greatest value. "
                    "`normalize` is for permutation and dispersion entropy."
                )
            self.nats_per_unit = self.measure.maximum(self.m, self.classes)
        if self.threads is not None:
            self.threads = thread_count(self.threads)
        self._warn_of_unused()

    def _warn_of_unused(self) -> None:
        unused = [] if self.measure.has_tolerance else ["r", "tolerance"]
        if self.measure.name != "dispersion":
            unused.append("classes")
        if self.normalize:
            unused.append("base")
        for name in unused:
            if getattr(self, name) != getattr(CheckedOptions, name):
                kind = f"normalized {self.measure.name}" if self.normalize else self.measure.name
                warn(f"`{name}` has no effect on {kind} entropy.")

    def threads_for(self, points: int) -> int | None:
        """Return the threads that should share out several jobs of this many points each."""
        return self.threads if points >= self.measure.job_from else 1


def _parse_range(valid: Any) -> tuple[float, float]:
    """Take a pair of numbers, or the two with a dash between.

    >>> _parse_range("0.3-2"), _parse_range("-5--1e-3"), _parse_range([0, math.inf])
    ((0.3, 2.0), (-5.0, -0.001), (0.0, inf))
    """
    ends = valid
    if isinstance(valid, str):
        typed = re.fullmatch(f"(?i){_NUMBER}[-–]{_NUMBER}", valid)
        ends = typed.groups() if typed else ()
    try:
        low, high = map(float, ends)
    except (TypeError, ValueError):
        low = high = math.nan
    if not low <= high:
        raise OptionError(
            f"`valid` must be the lowest and then the highest value, such as 0.3-2, not {valid!r}."
        )
    return low, high


class Seconds(float):
    """The length of an epoch in time, rather than in points."""


def parse_epoch(epoch: int | str) -> int | Seconds:
    """Take a number of points, or of seconds.

    >>> parse_epoch("500"), parse_epoch("2.5s")
    (500, 2.5)
    """
    if not isinstance(epoch, str):
        return require_whole("epoch", epoch, 1, MAX_POINTS)
    if epoch.strip().isdecimal():
        return parse_epoch(int(epoch))
    if (typed := re.fullmatch(f"(?i){_NUMBER}s", epoch)) and 0 < float(typed[1]) <= MAX_POINTS:
        return Seconds(typed[1])
    raise OptionError(
        f"`epoch` must be points, such as 1000, or seconds, such as 30s, not {epoch!r}."
    )
