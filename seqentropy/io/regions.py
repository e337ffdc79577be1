"""Reading regions from BED and VCF files."""

import os
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, overload

from seqentropy.errors import InputError, errors_in_file
from seqentropy.io.streams import StrPath, open_text, suffix_of
from seqentropy.sequence.regions import Region, named_region

_COLUMN_NAMES = {"start", "chromstart"}
_VCF_HEADER = re.compile(r"^(##fileformat=VCF|#CHROM\s+POS\s+ID\s+REF)", re.MULTILINE)
# As bcftools view -H prints it. Where the ID is a number like BED's end, as ClinVar's are, the ALT,
# QUAL and INFO fields tell the two apart.
_VCF_LINE = re.compile(
    r"\S+\t\d+\t((?!\d+\t)\S+\t[ACGTNacgtn]+\t\S+\t\S+\t\S+\t"
    r"|\d+\t[ACGTNacgtn]+\t(?![\d.]*\d\t)\S+\t[\d.]+\t\S+\t\S+=)"
)
_DECIMAL = re.compile(r"\d{1,17}(\.\d*)?([eE]\+?0?\d|[eE]\+?1[0-7])?", re.ASCII)


@overload
def read_regions(path: StrPath) -> list[Region]: ...
@overload
def read_regions(path: Iterable[Any]) -> list[Any]: ...
def read_regions(path: StrPath | Iterable[Any]) -> list[Any]:
    """Read the intervals of a BED file, or the variants of a VCF file, in the file's order.

    Parameters
    ----------
    path
        The file, compressed or not, or "-" for stdin. Or a list of files and regions, in which
        each file is replaced by its regions.

    Returns
    -------
    list of Region
        A variant covers its REF letters. `name` is BED's fourth field, or the variant's ID.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("exons.bed").write_text("chr1 100 250 exon1")
    >>> [(region, region.name) for region in read_regions("exons.bed")]
    [(Region(id='chr1', start=100, end=250), 'exon1')]
    >>> read_regions(["exons.bed", "chr2:1-50"])
    [Region(id='chr1', start=100, end=250), 'chr2:1-50']
    """
    if isinstance(path, str | os.PathLike):
        return _read_file(path)
    regions: list[Any] = []
    for item in path:
        regions += _read_file(item) if _is_file(item) else [item]
    return regions


def _is_file(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    # These two say no to a text that is too long for a name, where Path's would raise.
    return item == "-" or (os.path.exists(item) and not os.path.isdir(item))  # noqa: PTH110, PTH112


def _read_file(path: StrPath) -> list[Region]:
    regions: list[Region] = []
    with open_text(path) as text, errors_in_file(text.source):
        is_vcf = bool(
            suffix_of(path) == ".vcf" or _VCF_HEADER.search(text.head) or _VCF_LINE.match(text.head)
        )
        for number, line in enumerate(text.stream, 1):
            # Only tabs can set off a name that holds a space. R puts quotes around text.
            fields = line.strip().split("\t" if line.count("\t") > 1 else None, 4) or [""]
            fields = [field.strip('" ') for field in fields[:4]]
            is_header = not regions and len(fields) > 1 and fields[1].lower() in _COLUMN_NAMES
            if not fields[0] or fields[0].startswith("#") or is_header:
                continue
            if region := _variant(fields) if is_vcf else _interval(fields):
                regions.append(region)
            elif fields[0].split()[0] not in ("track", "browser"):
                wanted = (
                    "VCF's CHROM, POS, ID and REF"
                    if is_vcf
                    else "BED's name, start and end, in whole numbers with the end not the smaller"
                )
                found = line.strip()[:60]
                raise InputError(f"expected {wanted}, but found {found!r}.", line=number)
    return regions


def _interval(fields: list[str]) -> Region | None:
    if len(fields) < 3:
        return None
    start, end = parse_position(fields[1]), parse_position(fields[2])
    if start is None or end is None or start > end:
        return None
    return named_region(fields[0], start, end, fields[3] if len(fields) > 3 else None)


def _variant(fields: list[str]) -> Region | None:
    if len(fields) < 4 or not fields[3].isalpha():
        return None
    if (position := parse_position(fields[1])) is None:
        return None
    start = max(position - 1, 0)  # a telomere is at 0
    return named_region(fields[0], start, start + len(fields[3]), fields[2])


def parse_position(text: str) -> int | None:
    """Read a whole number, also as R and pandas write one, but not as awk rounds one.

    >>> [parse_position(x) for x in ("1e+05", "250.0", "2.5", "1.23457e+08")]
    [100000, 250, None, None]
    """
    if not _DECIMAL.fullmatch(text):
        return None
    if text.isdecimal():
        return int(text)
    number = Decimal(text)
    # R uses an exponent only where that is shorter, so a longer one has lost its last digits.
    is_rounded = int(number.as_tuple().exponent) > 0 and len(text) > len(str(int(number)))
    return None if is_rounded or number != int(number) else int(number)
