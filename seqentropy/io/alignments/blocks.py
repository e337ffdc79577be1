"""What the formats that come in blocks share: tidied lines go in, and Biopython's rows come out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from seqentropy.alphabet import Alphabet
from seqentropy.errors import InputError
from seqentropy.io.entries import LineStream, parser_errors
from seqentropy.sequence.batch import Entry

if TYPE_CHECKING:
    from Bio.Align import MultipleSeqAlignment

DOT = "\a"
"""Stands in for a dot, which Biopython would refuse or make a gap before we know what it means."""
PADDING = "\b"
"""Fills a line that is shorter than others of its block, and is taken out again."""

Line = tuple[str, str]
"""A row's name, and a stretch of its letters."""


class Rows(NamedTuple):
    """One alignment, and what its file says about it."""

    entries: list[Entry]
    name: str | None = None
    alphabet: Alphabet | None = None
    secondary_structure: str | None = None
    remarks: tuple[str, ...] = ()


def parse(lines: Iterable[str], kind: str, source: str) -> "MultipleSeqAlignment":
    """Have Biopython read one alignment."""
    from Bio import AlignIO

    with parser_errors(source, kind):
        alignment: MultipleSeqAlignment = AlignIO.read(LineStream(lines), kind)
    return alignment


def tagged(blocks: Sequence[Sequence[Line]], source: str) -> list[Line]:
    """Rename the lines so that Biopython keeps their rows apart. `entries_of` undoes this.

    A name that recurs within a block is another row's, as when a program cuts names short. The
    tag also keeps a name such as MUSCLE from being taken for a header.
    """
    blocks = [block for block in blocks if block]
    if not blocks:
        raise InputError("an alignment has no rows.", file=source)
    lines = []
    for block in _separated(blocks[0], source) if len(blocks) == 1 else blocks:
        earlier = Counter[str]()
        lines += [(tag(name, earlier), "".join(x.split()).replace(".", DOT)) for name, x in block]
    return lines


def tag(name: str, earlier: Counter[str]) -> str:
    """Count a name among the `earlier` ones of its block, and return it with its count."""
    earlier[name] += 1
    return f"{earlier[name]}|{name.replace(' ', DOT)}"


def entries_of(alignment: Iterable[Any]) -> list[Entry]:
    restored = str.maketrans(DOT, ".", PADDING)
    return [(_untagged(row.id), str(row.seq).translate(restored)) for row in alignment]


def by_row(lines: Iterable[Line]) -> dict[str, list[str]]:
    stretches = defaultdict(list)
    for name, letters in lines:
        stretches[name].append(letters)
    return stretches


def require_equal_rows(lines: Iterable[Line], source: str) -> None:
    """Name the row that is out of step, which Biopython's own refusal does not."""
    lengths = {name: sum(map(len, row)) for name, row in by_row(lines).items()}
    [(usual, _)] = Counter(lengths.values()).most_common(1)
    if odd := next((name for name, length in lengths.items() if length != usual), None):
        other = next(name for name, length in lengths.items() if length == usual)
        raise InputError(
            f"'{_untagged(odd)}' has {lengths[odd]:,} columns but '{_untagged(other)}' has "
            f"{usual:,}. Is the file truncated?",
            file=source,
        )


def paragraphs(text: str) -> list[str]:
    return re.split(r"\n[ \t]*\n", text)


def _untagged(name: str) -> str:
    return name.partition("|")[2].replace(DOT, " ")


def _separated(block: Sequence[Line], source: str) -> list[Sequence[Line]]:
    """Cut a lone block in which all the names come round again: its blank lines were lost."""
    names = [name for name, _ in block]
    rows = len(set(names))
    if rows in (1, len(names)) or names != names[:rows] * (len(names) // rows):
        return [block]
    if len({len(letters.strip()) for _, letters in block}) == 1:
        raise InputError(
            f"the names from '{names[0]}' on are repeated, so the lines could be more rows or more "
            "columns. Put a blank line between blocks, or give each row a name of its own.",
            file=source,
        )
    return [block[start : start + rows] for start in range(0, len(block), rows)]
