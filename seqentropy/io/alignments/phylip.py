"""PHYLIP, whose variants no header tells apart.

Biopython must be told the variant, and scrambles rows when told wrong. Here each is tried, and
only one that fills the declared rows and columns exactly is believed.
"""

import re
import string
from collections.abc import Iterator
from typing import Any

from seqentropy.alphabet import LETTERS
from seqentropy.errors import InputError
from seqentropy.io.alignments.blocks import DOT, Rows
from seqentropy.io.entries import LineStream, first_line
from seqentropy.io.formats import PHYLIP_HEADER
from seqentropy.io.streams import Text
from seqentropy.sequence.batch import Entry

_LAYOUTS = ("phylip-interleaved", "phylip-sequential")
# A name ends at a blank (relaxed), after ten characters (strict), or at two blanks (PAML).
_RELAXED, _STRICT, _PAML = r"\s*\S+", r".{0,10}", r"\s*\S+(?: \S+)*"
_NO_LAYOUT = str.maketrans("", "", string.whitespace + string.digits)
_MANY_LINES = 1000


def read_phylip(text: Text, kind: str) -> Iterator[Rows]:
    before, *parts = re.split(f"(?m)^{PHYLIP_HEADER}", first_line(text) + text.stream.read())
    if before.strip() or not parts:
        raise InputError("PHYLIP begins with the numbers of rows and columns.", file=text.source)
    for start in range(0, len(parts), 4):
        rows, columns, options, body = parts[start : start + 4]
        if "G" in options.upper():  # PAML then says which sites belong to which gene
            body = re.sub(r"\A\s*G\s+\d+(?:[ \t]+\d+)*[ \t]*(?:\n[\d \t]*$)*", "", body, flags=re.M)
        # Notes may follow a '//', and trees may follow their number.
        body = re.split(r"\n(?://|(?:[ \t]*\d+\s+)?\(.*,)", body, maxsplit=1)[0]
        lines = [line for line in body.split("\n") if line.strip()]
        yield Rows(_best_reading(lines, kind, int(rows), int(columns), text.source))


def _best_reading(lines: list[str], kind: str, rows: int, columns: int, source: str) -> list[Entry]:
    readings: list[list[Entry]] = []
    for namings in ([_RELAXED, _STRICT], [_PAML]):
        layouts = [layout for layout in _LAYOUTS if layout.startswith(kind)]
        readings += [
            _reading(lines, x, naming, rows, columns) for x in layouts for naming in namings
        ]
        if fitting := [r for r in readings if r and {len(x) for _, x in r} == {columns}]:
            break
    else:
        closest = max(readings, key=lambda r: (sum(len(x) == columns for _, x in r), len(r)))
        odd = (f"'{name}' has {len(x):,} columns" for name, x in closest if len(x) != columns)
        finding = next(odd, f"the {len(lines):,} lines that follow do not make that")
        problem = f"the header declares {rows:,} rows of {columns:,} columns, but {finding}."
        raise InputError(f"{problem} Correct one of them.", file=source)
    fitting = [reading for reading in fitting if all(map(_is_plausible, reading))] or fitting
    if len({tuple(letters for _, letters in reading) for reading in fitting}) > 1:
        raise InputError(
            "this PHYLIP file can be read in two ways. Use `input_format='phylip-interleaved'` "
            "or `input_format='phylip-sequential'`.",
            file=source,
        )
    return fitting[0]


def _reading(lines: list[str], layout: str, naming: str, rows: int, columns: int) -> list[Entry]:
    """Return the rows that Biopython finds in one variant, or none if it refuses."""
    from Bio.AlignIO import PhylipIO

    is_sequential = layout == "phylip-sequential"
    tidy = _sequential_lines if is_sequential else _interleaved_lines
    split = tidy(lines, re.compile(naming), rows) if 0 < rows <= len(lines) else []
    # With every name padded to one width, Biopython's strict parsers read relaxed names too.
    width = max((len(name) for name, _ in split), default=0)
    padded = (f"{name:{width}}{letters}\n".replace(".", DOT) for name, letters in split)
    parser: Any = PhylipIO.SequentialPhylipIterator if is_sequential else PhylipIO.PhylipIterator
    alignments = parser(LineStream([f"{rows} {columns}\n", *padded]))
    alignments.id_width = width
    try:
        records = [(row.id, str(row.seq)) for row in next(alignments)]
    except ValueError:
        return []
    # The sequential parser passes over whatever follows the last row.
    if _size(records) != _size(split):
        return []
    return [
        ("_".join(name.split()).replace(DOT, "."), letters.replace(DOT, "."))
        for name, letters in records
    ]


def _interleaved_lines(lines: list[str], naming: re.Pattern[str], rows: int) -> list[Entry]:
    split = [_split(line, naming) for line in lines[:rows]]
    # PAML puts position numbers between the blocks, and some programs repeat the names in each.
    for number, line in enumerate(x for x in lines[rows:] if x.translate(_NO_LAYOUT)):
        name, letters = _split(line, naming)
        is_named = name == split[number % rows][0]
        split.append(("", letters if is_named else line.translate(_NO_LAYOUT)))
    return split


def _sequential_lines(lines: list[str], naming: re.Pattern[str], rows: int) -> list[Entry]:
    split = [_split(re.sub(r"^\s+\d+\s", " ", line), naming) for line in lines]
    each, extra = divmod(len(lines), rows)
    if each < _MANY_LINES or extra:
        return split
    # Biopython copies the whole row for each of its lines, so those of a genome are joined first.
    return [
        (
            split[start][0],
            split[start][1] + "".join(lines[start + 1 : start + each]).translate(_NO_LAYOUT),
        )
        for start in range(0, len(lines), each)
    ]


def _split(line: str, naming: re.Pattern[str]) -> Entry:
    end = name.end() if (name := naming.match(line)) else 0
    return " ".join(line[:end].split()), line[end:].translate(_NO_LAYOUT)


def _size(rows: list[Entry]) -> int:
    return sum(len(name.replace(" ", "")) + len(letters) for name, letters in rows)


def _is_plausible(row: Entry) -> bool:
    """A wrong reading may have the right shape, but with no name, or one among the letters."""
    return bool(row[0]) and LETTERS.issuperset(row[1])
