"""The keywords that every measure of a series takes, and their checks."""

from dataclasses import dataclass
from typing import TypedDict

from seqentropy.errors import require_between, require_whole, warn
from seqentropy.measures.units import Base, nats_per_unit
from seqentropy.series.templates import MAX_POINTS, Measure

MAX_M = 20
MAX_CLASSES = 1_000
LARGEST_VALUE = 1e150
"""Squares of larger values would overflow."""


class SeriesOptions(TypedDict, total=False):
    """The keywords that every measure of a series takes. `multiscale_entropy` describes them."""

    delay: int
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
        self.nats_per_unit = nats_per_unit(self.base)
