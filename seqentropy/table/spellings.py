"""One category typed in several ways, as "Sunny", "sunny" and "sunny." are."""

import re
from collections import Counter
from unicodedata import normalize

from seqentropy._support.arrays import Texts, text_array
from seqentropy.errors import InputError, quoted_list, warn

_CASE_MATTERS = re.compile(r".|(?:(.)\1[/|]?)+|(?:(.)[/|]\2)", re.IGNORECASE)
"""Alleles and genotypes, such as a, Aa, A/a and AaBb."""


def normalize_label(value: str, ignore_case: bool = False) -> str:
    """Return what all spellings of a value share.

    >>> normalize_label("Sunny.") == normalize_label("sunny")
    True
    """
    value = normalize("NFKC", value)
    if not ignore_case and (_CASE_MATTERS.fullmatch(value) or not value[:1].isalpha()):
        return value
    return value.casefold().removesuffix(".")


def join_spellings(values: Texts, place: str, file: str, ignore_case: bool) -> Texts:
    """Give a rare slip its usual spelling, and say so. Two common spellings are refused."""
    counts = Counter(filter(None, values))
    usual: dict[str, str] = {}
    joined, slips = {}, {}
    for value, count in counts.most_common():
        common = usual.setdefault(normalize_label(value, ignore_case), value)
        if common == value:
            continue
        joined[value] = common
        if ignore_case or normalize("NFC", value) == normalize("NFC", common):
            continue
        if count > 1 and 10 * count > count + counts[common]:
            raise InputError(
                f"{place} holds '{common}' {counts[common]:,} times and '{value}' {count:,} times. "
                "Name it with `nominal` to keep them apart, or read the table with "
                "`ignore_case=True` to join them.",
                file=file,
            )
        slips[value] = common
    if slips:
        changes = f"{quoted_list(slips, 3)} taken as {quoted_list(slips.values(), 3)}"
        warn(f"{place} has several spellings of a value: {changes}.", file=file)
    return text_array(joined.get(value, value) for value in values) if joined else values
