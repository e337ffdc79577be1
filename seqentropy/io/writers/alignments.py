"""Writing an alignment as Clustal, PHYLIP, Stockholm or NEXUS.

Biopython's writers would cut long names short and take punctuation out of them.
"""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from seqentropy._support.arrays import Bytes, Texts
from seqentropy._support.spool import Spool
from seqentropy._support.threads import peek
from seqentropy.alignment.rows import Alignment
from seqentropy.alphabet import DNA, GAPS
from seqentropy.errors import InputError, warn
from seqentropy.io.writers.delimited import encode_text
from seqentropy.sequence.batch import ids_of

_CLUSTAL_WIDTH = 60
# In PHYLIP and NEXUS a dot would mean "as in the first row".
_ONE_GAP_SIGN = bytes.maketrans(GAPS.encode(), b"-" * len(GAPS))


class _Rows(NamedTuple):
    """All the names, which these formats need first, and the letters one row at a time."""

    first: Alignment
    titles: Texts
    letters: Iterator[Bytes]


@contextlib.contextmanager
def _names_first(pieces: Iterable[Alignment]) -> Iterator[_Rows]:
    first, pieces = peek(iter(pieces))
    with Spool[Bytes]() as spool:
        titles = []
        for piece in pieces:
            titles.append(piece.titles)
            spool.add(piece.letters)
        yield _Rows(first, np.concatenate(titles), itertools.chain.from_iterable(spool))


def write_clustal(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    alignment = Alignment.joined(pieces)
    labels = _padded(_first_words(alignment.titles, "Clustal"))
    stream.write(b"CLUSTAL multiple sequence alignment by seqentropy\n\n")
    for start in range(0, alignment.width, _CLUSTAL_WIDTH):
        stream.write(b"\n")
        _write_rows(labels, alignment.letters[:, start : start + _CLUSTAL_WIDTH], stream)


def write_phylip(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    """Write relaxed PHYLIP, which is also strict if no name has over nine characters."""
    with _names_first(pieces) as (first, titles, letters):
        labels = _padded(_first_words(titles, "PHYLIP"))
        stream.write(b"%d %d\n" % (len(titles), first.width))
        _write_rows(labels, letters, stream)


def write_stockholm(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    with _names_first(pieces) as (first, titles, letters):
        names = ids_of(titles).tolist()
        _require_distinct(titles, names, "Stockholm")
        if marked := next((x for x in names if x.startswith(("#", "//"))), None):
            problem = f"Stockholm cannot hold the name '{marked}'. Rename it, or write FASTA."
            raise InputError(problem)
        stream.write(b"# STOCKHOLM 1.0\n")
        for name, title in zip(names, titles, strict=True):
            if description := title.removeprefix(name).strip():
                stream.write(encode_text(f"#=GS {name} DE {description}\n"))
        *labels, structure_label = _padded([*names, "#=GC SS_cons"])
        for label, row in zip(labels, letters, strict=True):
            stream.write(label + row.tobytes() + b"\n")
        if (structure := first.secondary_structure) and len(structure) == first.width:
            stream.write(structure_label + encode_text(f"{structure}\n"))
        stream.write(b"//\n")


def write_nexus(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    with _names_first(pieces) as (first, titles, letters):
        # NEXUS tells neither the case of a name apart, nor a blank from an underscore.
        _require_distinct(titles, [x.lower().replace("_", " ") for x in titles], "NEXUS")
        datatype = "rna" if first.rna and first.alphabet == DNA else first.alphabet.name
        head = (
            f"#NEXUS\nbegin data;\ndimensions ntax={len(titles)} nchar={first.width};\n"
            f"format datatype={datatype} missing=? gap=-;\nmatrix\n"
        )
        stream.write(head.encode())
        # IQ-TREE takes small residues in NEXUS, but refuses a small ambiguity code such as n.
        as_written, capitals = bytes(range(256)), bytes(range(256)).upper()
        is_residue = first.alphabet.codes < first.alphabet.size
        spelling = np.where(is_residue, list(as_written), list(capitals)).astype(np.uint8)
        rows = (spelling[row] for row in letters)
        _write_rows(_padded(list(map(_nexus_word, titles))), rows, stream)
        stream.write(b";\nend;\n")


def _write_rows(labels: list[bytes], letters: Iterable[Bytes], stream: BinaryIO) -> None:
    for label, row in zip(labels, letters, strict=True):
        stream.write(label + row.tobytes().translate(_ONE_GAP_SIGN) + b"\n")


def _padded(names: list[str]) -> list[bytes]:
    width = max(9, *map(len, names))
    return [encode_text(f"{name:{width}} ") for name in names]


def _nexus_word(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][\w.]*", name, re.ASCII)
    return name if is_plain else "'" + name.replace("'", "''") + "'"


def _first_words(titles: Texts, format: str) -> list[str]:
    """Return the names for a format in which a blank ends the name."""
    names: list[str] = ids_of(titles).tolist()
    _require_distinct(titles, names, format)
    if longer := [title for name, title in zip(names, titles, strict=True) if title != name]:
        warn(
            f"{format} holds only the first word of a header such as '{longer[0][:60]}'. "
            "FASTA, Stockholm and NEXUS hold all of it."
        )
    return names


def _require_distinct(titles: Texts, names: list[str], format: str) -> None:
    """Refuse rows that a reader would take for one."""
    seen: dict[str, str] = {}
    for name, title in zip(names, titles, strict=True):
        if not name:
            raise InputError(f"{format} cannot hold a row with no name. Name it, or write FASTA.")
        if name in seen:
            raise InputError(
                f"the rows '{seen[name][:60]}' and '{title[:60]}' would have the same name in "
                f"{format}. Rename one, or write FASTA."
            )
        seen[name] = title
