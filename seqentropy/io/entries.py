"""The formats that hold one record after another, with Biopython's lapses guarded."""

import itertools
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from seqentropy.errors import InputError
from seqentropy.io._records import split_fasta
from seqentropy.io.formats import COMMENT_MARKS
from seqentropy.io.streams import Text, decoding
from seqentropy.sequence.batch import Entry

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord

_BLOCK = 1 << 16


def entries_in(text: Text, kind: str) -> Iterator[Entry]:
    """Yield the records of a file in one of `RECORD_FORMATS`, or of bare letters."""
    reader = {"fasta": _fasta, "fastq": _fastq, "letters": _letters}.get(kind)
    with decoding(text.source):  # an alignment's rows are read outside the block that opened them
        yield from reader(text) if reader else (_entry(text, x) for x in annotated(text, kind))


def first_line(text: Text) -> str:
    """Read past blank lines and comments, and return the next line, or nothing at the end."""
    lines = (line.lstrip() for line in iter(text.stream.readline, ""))
    return next((line for line in lines if line and not line.startswith(COMMENT_MARKS)), "")


@contextmanager
def parser_errors(place: str, kind: str) -> Iterator[None]:
    """Put the many ways in which a parser fails on a damaged file into one message."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".") or "unexpected layout"
        raise InputError(f"{place}: cannot be read as {kind.upper()}: {cause}.") from None


def annotated(text: Text, kind: str) -> Iterator["SeqRecord"]:
    """Yield the records of a GenBank, EMBL, Swiss-Prot or PIR file, features and all."""
    from Bio import SeqIO

    first = first_line(text)
    stream = _Remembering(text, first)
    records = SeqIO.parse(stream, kind)
    for number in itertools.count(1):
        with parser_errors(f"{text.source}, record {number}", kind):
            record = next(records, None)
        if record is None:
            break
        yield record
    if first and number == 1:
        raise InputError(f"no {kind.upper()} record was found.", file=text.source)
    if kind != "pir" and stream.unfinished:
        raise InputError(
            "the last record lacks its closing '//': it is truncated.", file=text.source
        )


def _entry(text: Text, record: "SeqRecord") -> Entry:
    if record.seq is None or not record.seq.defined:
        raise InputError(
            f"'{record.id}' holds annotation but no letters. "
            "Download the record with its sequence.",
            file=text.source,
        )
    return f"{record.id or record.name} {record.description}", str(record.seq)


def _letters(text: Text) -> Iterator[Entry]:
    if first := first_line(text):
        yield "sequence", first + text.stream.read()


def _fasta(text: Text) -> Iterator[Entry]:
    """Cut records out whole, line breaks and all, and leave the cleaning to one pass in packing.

    Biopython's parser reads every letter twice more, which would halve the speed of `columns`.
    """
    if not (first := first_line(text)):
        return
    if not first.startswith(">"):
        raise InputError(
            f"FASTA begins with '>', but this begins {first[:40]!r}.", file=text.source
        )
    title, stretches = first[1:], []
    for block in iter(lambda: text.stream.read(_BLOCK) + text.stream.readline(), ""):
        before, records = split_fasta(block)
        stretches.append(before)
        if records:
            yield title, _drained(stretches)
            yield from records[:-1]
            title, *stretches = records[-1]
    yield title, _drained(stretches)


def _drained(stretches: list[str]) -> str:
    """Join stretches and let go of them, so that a chromosome is not held twice."""
    joined = "".join(stretches)
    stretches.clear()
    return joined


def _fastq(text: Text) -> Iterator[Entry]:
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    title = None
    lines: Any = _Resumed(text, first_line(text))
    try:
        for entry in FastqGeneralIterator(lines):
            title = entry[0]
            yield entry
    except InputError:
        raise
    except ValueError as error:
        place = "the first read" if title is None else f"the read after '{title[:60]}'"
        raise InputError(
            f"{place} is truncated or damaged. {str(error)[:200].rstrip('.')}.", file=text.source
        ) from None


class _Resumed:
    """A text stream with its first line put back, as much of one as Biopython asks for."""

    def __init__(self, text: Text, first: str) -> None:
        self._lines: Iterator[str] = itertools.chain([first] if first else [], text.stream)

    def __iter__(self) -> Iterator[str]:
        return self._lines

    def __next__(self) -> str:
        return next(self._lines)

    def read(self, size: int) -> Any:
        return ""

    def readline(self) -> str:
        return next(self._lines, "")


class _Remembering(_Resumed):
    """Notes whether a record was left open, since Biopython returns half of one as if whole."""

    def __init__(self, text: Text, first: str) -> None:
        super().__init__(text, first)
        self.unfinished = False
        self._lines = map(self._note, self._lines)

    def _note(self, line: str) -> str:
        if line.startswith(("LOCUS ", "ID   ", "//")):
            self.unfinished = not line.startswith("//")
        return line
