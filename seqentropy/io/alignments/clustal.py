"""Clustal, as ClustalW, MAFFT, MUSCLE, Kalign, T-Coffee and EMBOSS write it."""

import itertools
import re
from collections.abc import Iterator

from seqentropy.errors import InputError
from seqentropy.io.alignments import blocks
from seqentropy.io.formats import CLUSTAL_HEADER
from seqentropy.io.streams import Text

# ClustalW's masks for a profile, and the lines that PROMALS3D adds.
_ANNOTATION = ("!SS_", "!GM_", "Conservation:", "Consensus_aa:", "Consensus_ss:")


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
    """Split off the name, with any description. That follows it after one blank.

    It ends at two blanks, or else has a word such as Homo where the row has only capitals.
    """
    words = line.split()
    if len(words) < 2 or line[0].isspace() or line.startswith(_ANNOTATION):
        return None
    if len(words) > 2 and words[-1].isdecimal():  # a count of the letters so far
        line = line.rsplit(None, 1)[0]
    if described := re.fullmatch(r"(\S+ (\S.*))[ \t](\S+)\s*", line):
        name, description, letters = described.groups()
        is_apart = description[-1].isspace() or line[len(name)] == "\t"
        if is_apart or (letters.isupper() and re.search(r"[A-Z][a-z]+\b", description)):
            return " ".join(name.split()), letters
    return words[0], line[len(words[0]) :]


def _tidy(lines: list[blocks.Line]) -> Iterator[str]:
    """Give every block the first one's order, and its lines one width."""
    rows = blocks.by_row(lines)
    indent = max(map(len, rows))
    yield "CLUSTAL\n"
    for block in itertools.zip_longest(*rows.values(), fillvalue=""):
        width = max(map(len, block))
        yield "\n"
        for name, letters in zip(rows, block, strict=True):
            yield f"{name:{indent}} {letters.ljust(width, blocks.PADDING)}\n"
