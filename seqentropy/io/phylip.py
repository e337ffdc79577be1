"""PHYLIP, whose four variants no header tells apart.

Biopython must be told the variant, and scrambles rows when told wrong. Here each is tried, and
only one that fills the declared rows and columns exactly is believed.
"""

import itertools
import re
from collections.abc import Callable, Iterator

from seqentropy.alphabet import LETTERS
from seqentropy.errors import InputError
from seqentropy.io.entries import first_line
from seqentropy.io.formats import PHYLIP_HEADER
from seqentropy.io.streams import Text
from seqentropy.sequence.batch import Entry

_Row = tuple[str, str]
_Naming = Callable[[str], _Row]
_STRICT_NAME = 10


def phylip_alignments(text: Text, kind: str) -> Iterator[list[Entry]]:
    before, *parts = re.split(f"(?m)^{PHYLIP_HEADER}", first_line(text) + text.stream.read())
    if before.strip() or not parts:
        raise InputError("PHYLIP begins with the numbers of rows and columns.", file=text.source)
    for rows, columns, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        lines = [line for line in body.split("\n") if line.strip()]
        yield list(_without_dots(text, _resolve(text, kind, lines, int(rows), int(columns))))


def _resolve(text: Text, kind: str, lines: list[str], rows: int, columns: int) -> list[_Row]:
    layouts = {"phylip-interleaved": _interleaved, "phylip-sequential": _sequential}
    readings = [
        layout(lines, naming, rows, columns)
        for (name, layout), naming in itertools.product(layouts.items(), [_relaxed, _strict])
        if name.startswith(kind) and 0 < rows <= len(lines)
    ]
    fitting = [r for r in readings if [len(letters) for _, letters in r] == [columns] * rows]
    if not fitting:
        closest = max(readings, key=lambda r: sum(len(x) == columns for _, x in r), default=[])
        odd = (f"'{name}' has {len(x):,} columns" for name, x in closest if len(x) != columns)
        raise InputError(
            f"the header declares {rows:,} rows of {columns:,} columns, but "
            f"{next(odd, f'{len(closest or lines):,} rows follow')}. Correct one of them.",
            file=text.source,
        )
    fitting = [r for r in fitting if all(map(_is_plausible, r))] or fitting
    if len({tuple(letters for _, letters in reading) for reading in fitting}) > 1:
        raise InputError(
            "this PHYLIP file can be read in two ways. Use `input_format` "
            "phylip-interleaved or phylip-sequential.",
            file=text.source,
        )
    return fitting[0]


def _is_plausible(row: _Row) -> bool:
    """A wrong reading may have the right shape, but with no name, or one among the letters."""
    return bool(row[0]) and LETTERS.issuperset(row[1])


def _relaxed(line: str) -> _Row:
    name, *letters = line.split(None, 1)
    return name, _letters("".join(letters))


def _strict(line: str) -> _Row:
    return "_".join(line[:_STRICT_NAME].split()), _letters(line[_STRICT_NAME:])


def _letters(line: str) -> str:
    return re.sub(r"[\s\d]+", "", line)


def _interleaved(lines: list[str], naming: _Naming, rows: int, columns: int) -> list[_Row]:
    def row(first: str, *later: str) -> _Row:
        name, letters = naming(first)
        # Some programs repeat the names in every block.
        stretches = (naming(x)[1] if naming(x)[0] == name else _letters(x) for x in later)
        return name, letters + "".join(stretches)

    return [row(*lines[index::rows]) for index in range(rows)]


def _sequential(lines: list[str], naming: _Naming, rows: int, columns: int) -> list[_Row]:
    found, rest = [], iter(lines)
    for name, letters in map(naming, rest):
        while len(letters) < columns and (line := next(rest, None)):
            letters += _letters(line)
        found.append((name, letters))
    return found


def _without_dots(text: Text, rows: list[_Row]) -> list[_Row]:
    """Refuse dots that may be either gaps or, as in old PHYLIP, the first row's letter."""
    if "." not in rows[0][1] and (name := next((n for n, x in rows if "." in x), None)):
        raise InputError(
            f"'{name}' holds dots, which in PHYLIP may be gaps or may repeat the "
            "first row. Write gaps as '-', and letters in full.",
            file=text.source,
        )
    return rows
