"""One category typed in several ways, as "Sunny", "sunny" and "sunny." are."""

import re
import unicodedata
from collections import Counter

from seqentropy._support.arrays import Texts, text_array
from seqentropy.errors import quoted_list, warn

_CASE_MATTERS = re.compile(r".|(?:(.)\1[/|]?)+|(?:(.)[/|]\2)", re.IGNORECASE)
"""Alleles and genotypes, such as a, Aa, A/a and AaBb."""


def normalize_label(value: str) -> str:
    """Return what all spellings of a value share.

    >>> normalize_label("Sunny.") == normalize_label("sunny")
    True
    """
    value = unicodedata.normalize("NFKC", value)
    if _CASE_MATTERS.fullmatch(value) or not value[:1].isalpha():
        return value
    return value.casefold().removesuffix(".")


def unified(values: Texts, place: str) -> Texts:
    """Give each value its commonest spelling, and say so."""
    usual: dict[str, str] = {}
    distinct = (value for value, _ in Counter(values).most_common() if value is not None)
    respelled = {x: y for x in distinct if (y := usual.setdefault(normalize_label(x), x)) != x}
    if not respelled:
        return values
    changes = f"{quoted_list(respelled, 3)} taken as {quoted_list(respelled.values(), 3)}"
    warn(f"{place} has several spellings of a value: {changes}.")
    return text_array(respelled.get(value, value) for value in values)
