"""The alignment formats that come in blocks, tidied until Biopython reads them right."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from seqentropy.errors import InputError
from seqentropy.io.entries import parser_errors
from seqentropy.io.phylip import phylip_alignments
from seqentropy.io.streams import Text
from seqentropy.sequence.batch import Entry

_Line = tuple[str, str]
"""A row's name, and a stretch of its letters."""


class Rows(NamedTuple):
    name: str | None
    entries: list[Entry]


def alignments_in(text: Text, kind: str) -> Iterator[Rows]:
    """Yield each alignment of a file in one of `BLOCK_FORMATS`."""
    if kind.startswith("phylip"):
        return (Rows(None, entries) for entries in phylip_alignments(text, kind))
    return {"clustal": _clustal, "stockholm": _stockholm, "nexus": _nexus, "msf": _msf}[kind](text)


def _clustal(text: Text) -> Iterator[Rows]:
    header = r"(?m)^[ \t]*(?:CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign|T-COFFEE)\b.*"
    _, *bodies = re.split(header, text.stream.read())
    if not bodies:
        raise InputError("the line that begins 'CLUSTAL' is missing.", file=text.source)
    for body in bodies:
        # Lines that begin with a blank mark conservation. A number at the end counts letters.
        lines = re.findall(r"(?m)^(\S+)[ \t]+(.*?)(?:[ \t]+\d+)?[ \t]*$", body)
        yield Rows(None, _joined(text, lines))


def _stockholm(text: Text) -> Iterator[Rows]:
    name: str | None = None
    lines: list[_Line] = []
    is_open = False
    for line in filter(None, map(str.strip, text.stream)):
        if line == "//":
            yield Rows(name, _joined(text, lines))
            name, lines, is_open = None, [], False
        elif re.match("# ?STOCKHOLM", line):
            if lines:
                break
            is_open = True
        elif named := re.match(r"#=GF\s+ID\s+(.+)", line):
            name = named[1]
        elif not line.startswith(("#", ";")):
            row, *letters = line.split()
            lines.append((row, "".join(letters)))
    if is_open or lines:
        raise InputError("an alignment lacks its closing '//': it is truncated.", file=text.source)


def _msf(text: Text) -> Iterator[Rows]:
    header, _, body = re.sub(r"(?m)^[ \t]+", "", text.stream.read()).partition("\n//")
    declared = re.findall(r"(?m)^Name:\s*(\S+).*?Len:\s*(\d+)", header)
    lengths = {name: int(length) for name, length in declared}
    lines = [
        (name, "".join(letters.split()))
        for name, letters in re.findall(r"(?m)^(\S+)[ \t]+(.*)", body)
        if name in lengths and not re.fullmatch(r"[\d\s]*", letters)  # a ruler is all numbers
    ]
    found = _lengths(lines)
    for name, length in lengths.items():
        if found[name] < length:
            raise InputError(
                f"'{name}' has {found[name]:,} columns but the header declares "
                f"{length:,}: the file is truncated.",
                file=text.source,
            )
    # A row may stop at its last letter, and leave its end gaps unwritten.
    width = max(found.values(), default=0)
    lines += [(name, "-" * (width - found[name])) for name in lengths]
    yield Rows(None, _joined(text, lines))


def _nexus(text: Text) -> Iterator[Rows]:
    from Bio.Nexus import Nexus

    content = text.stream.read()
    start = re.search("(?i)#NEXUS", content)
    # A set of states, as {AG}, is one uncertain letter.
    content = re.sub(r"\{[A-Za-z ,]+\}", "?", content[start.end() if start else 0 :])
    # Biopython would also parse trees and other programs' blocks, and may fail there.
    content = re.sub(
        r"(?is)\bbegin\s+(?!data|characters|taxa)\w+\s*;.*?\bend(block)?\s*;", "", content
    )
    with parser_errors(text.source, "nexus"):
        nexus = Nexus.Nexus(io.StringIO("#NEXUS" + content))
    if not nexus.matrix or nexus.datatype == "standard":
        raise InputError("there is no matrix of DNA, RNA or protein.", file=text.source)
    marks = str.maketrans({nexus.missing: "?", nexus.gap: "-"})
    named = zip(nexus.unaltered_taxlabels, nexus.taxlabels, strict=True)
    rows: list[Entry] = [
        ("_".join(name.split()), str(nexus.matrix[key]).translate(marks)) for name, key in named
    ]
    yield Rows(None, rows)


def _joined(text: Text, lines: list[_Line]) -> list[Entry]:
    """Join each row's stretches. Once their headers are off, all these formats are Stockholm."""
    from Bio import AlignIO

    lines = [(name, joined) for name, letters in lines if (joined := "".join(letters.split()))]
    lengths = _lengths(lines)
    if not lengths:
        raise InputError("an alignment has no rows.", file=text.source)
    [(usual, _)] = Counter(lengths.values()).most_common(1)
    if odd := next((name for name, length in lengths.items() if length != usual), None):
        other = next(name for name, length in lengths.items() if length == usual)
        raise InputError(
            f"'{odd}' has {lengths[odd]:,} columns but '{other}' has {usual:,}. "
            "Is the file truncated, or a name used twice?",
            file=text.source,
        )
    # The prefix keeps a name from being taken for a mark of the format.
    body = "".join(f"_{name} {letters}\n" for name, letters in lines)
    with parser_errors(text.source, "an alignment"):
        alignment = AlignIO.read(io.StringIO(f"# STOCKHOLM 1.0\n{body}//\n"), "stockholm")
    return [(record.id[1:], str(record.seq)) for record in alignment]


def _lengths(lines: list[_Line]) -> Counter[str]:
    lengths = Counter[str]()
    for name, letters in lines:
        lengths[name] += len(letters)
    return lengths
