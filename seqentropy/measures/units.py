"""The base of the logarithm, and the unit that it names."""

import math

from seqentropy.errors import OptionError

Base = float | str
"""A number above 1, or "e"."""


def nats_per_unit(base: Base) -> float:
    try:
        number = math.e if base == "e" else float(base)
    except (TypeError, ValueError):
        number = math.nan
    if not 1 < number < math.inf:
        raise OptionError(f"`base` must be 'e' or a number above 1, not {base!r}.")
    return math.log(number)


def units_per_bit(base: Base) -> float:
    return math.log(2) / nats_per_unit(base)


def max_entropy(symbols: int, base: Base) -> float:
    """Return the entropy of that number of equally common symbols."""
    return math.log(symbols) / nats_per_unit(base)


def unit_name(base: Base) -> str:
    """Name the unit, for axes and summaries.

    >>> unit_name(2), unit_name("e"), unit_name(4)
    ('bits', 'nats', 'base-4 units')
    """
    number = math.exp(nats_per_unit(base))
    named = {2: "bits", round(math.e, 6): "nats", 10: "hartleys"}
    return named.get(round(number, 6), f"base-{number:g} units")
