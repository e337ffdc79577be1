"""One category typed in several ways, as "Sunny", "sunny" and "sunny." are."""

import re
import unicodedata
from collections import Counter

from seqentropy.arrays import Texts, texts
from seqentropy.errors import listing, warn

_CASE_MATTERS = re.compile(r".|(?:(.)\1[/|]?)+|(?:(.)[/|]\2)", re.IGNORECASE)
"""Alleles and genotypes, such as a, Aa, A/a and AaBb."""


def essence(value: str) -> str:
    """Return what all spellings of a value share.

    >>> essence("Sunny.") == essence("sunny"), essence("Aa") == essence("aa")
    (True, False)
    """
    value = unicodedata.normalize("NFKC", value)
    if _CASE_MATTERS.fullmatch(value) or not value[:1].isalpha():
        return value
    return value.casefold().removesuffix(".")


def unified(values: Texts, place: str) -> Texts:
    """Give each value its commonest spelling, and say so."""
    usual: dict[str, str] = {}
    distinct = (value for value, _ in Counter(values).most_common() if value is not None)
    respelled = {x: y for x in distinct if (y := usual.setdefault(essence(x), x)) != x}
    if not respelled:
        return values
    changes = f"{listing(respelled, 3)} taken as {listing(respelled.values(), 3)}"
    warn(f"{place} has several spellings of a value: {changes}.")
    return texts(respelled.get(value, value) for value in values)
