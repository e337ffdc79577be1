"""GCG's MSF. Biopython reads it only with a complete header, and with 50 letters on a line."""

import re
from collections import Counter
from collections.abc import Iterator

from seqentropy.errors import InputError
from seqentropy.io.alignments import blocks
from seqentropy.io.streams import Text

_LINE_WIDTH = 50


def read_msf(text: Text) -> Iterator[blocks.Rows]:
    header, _, body = re.sub(r"(?m)^[ \t]+", "", text.stream.read()).partition("\n//")
    declared = re.findall(r"(?m)^Name:\s*(\S.*?)(?:\s+oo)?\s+Len:\s*(\d+)", header)
    names = {name for name, _ in declared}
    found = [[_row(line, names) for line in x.split("\n")] for x in blocks.paragraphs(body)]
    lines = blocks.tagged([list(filter(None, block)) for block in found], text.source)
    earlier = Counter[str]()
    stretches = blocks.by_row([(blocks.tag(name, earlier), "") for name, _ in declared] + lines)
    for (name, length), row in zip(declared, stretches.values(), strict=False):
        if (columns := sum(map(len, row))) < int(length):
            raise InputError(
                f"'{name}' has {columns:,} columns but the header declares "
                f"{int(length):,}: the file is truncated.",
                file=text.source,
            )
    yield blocks.Rows(blocks.entries_of(blocks.parse(_tidy(stretches), "msf", text.source)))


def _row(line: str, names: set[str]) -> blocks.Line | None:
    """Split off a declared name, which from Kalign may hold blanks. A ruler is all numbers."""
    ends = (blank.start() for blank in re.finditer(r"\s+", line))
    end = max((end for end in ends if line[:end] in names), default=0)
    return (line[:end], line[end:]) if end and re.search(r"[^\d\s]", line[end:]) else None


def _tidy(stretches: dict[str, list[str]]) -> Iterator[str]:
    """Write the header in full, and wrap the rows as Biopython expects them."""
    width = max(sum(map(len, row)) for row in stretches.values())
    # A row may stop at its last letter, and leave its end gaps unwritten.
    rows = {name: "".join(row).ljust(width, "-") for name, row in stretches.items()}
    yield from ["PileUp\n", f" MSF: {width} Type: P Check: 0 ..\n", "\n"]
    yield from (f"Name: {name} Len: {width} Check: 0 Weight: 1\n" for name in rows)
    yield "//\n"
    for start in range(0, width, _LINE_WIDTH):
        yield "\n"
        yield from (f"{name} {row[start : start + _LINE_WIDTH]}\n" for name, row in rows.items())
