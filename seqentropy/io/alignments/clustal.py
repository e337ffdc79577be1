"""Clustal, as ClustalW, MAFFT, MUSCLE, Kalign, T-Coffee and EMBOSS write it."""

import re
from collections.abc import Iterator

from seqentropy.errors import InputError
from seqentropy.io.alignments import blocks
from seqentropy.io.formats import CLUSTAL_HEADER
from seqentropy.io.streams import Text


def read_clustal(text: Text) -> Iterator[blocks.Rows]:
    content = text.stream.read()
    if not (header := re.search(f"(?m)^{CLUSTAL_HEADER}.*", content)):
        raise InputError("the line that begins 'CLUSTAL' is missing.", file=text.source)
    # A row may be called MUSCLE too, so a later header must be the same or say what it is.
    later_header = rf"(?m)^(?:{re.escape(header[0])}|{CLUSTAL_HEADER}.* alignment\b.*)$"
    for body in re.split(later_header, content[header.end() :]):
        # A line that is blank, or begins with a blank and marks conservation, ends a block.
        found = (filter(None, map(_row, x.split("\n"))) for x in re.split(r"\n(?=\s)", body))
        lines = blocks.tagged(list(map(list, found)), text.source)
        blocks.require_equal_rows(lines, text.source)
        yield blocks.Rows(blocks.entries_of(blocks.parse(_tidy(lines), "clustal", text.source)))


def _row(line: str) -> blocks.Line | None:
    """Split off the name. A description follows it after one blank, and ends at two."""
    words = line.split()
    if len(words) < 2 or line[0].isspace():
        return None
    if len(words) > 2 and words[-1].isdecimal():  # a count of the letters so far
        line = line.rsplit(None, 1)[0]
    if described := re.fullmatch(r"(\S+ \S.*)(?:  |\t)(\S+)\s*", line):
        return " ".join(described[1].split()), described[2]
    return words[0], line[len(words[0]) :]


def _tidy(lines: list[blocks.Line]) -> Iterator[str]:
    width = max(len(name) for name, _ in lines)
    yield "CLUSTAL\n"
    for name, letters in lines:
        if name == lines[0][0]:
            yield "\n"
        yield f"{name:{width}} {letters}\n"
