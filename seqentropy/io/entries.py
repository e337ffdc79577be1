"""What the readers share in calling Biopython, and the formats of annotated records."""

import itertools
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from seqentropy.errors import InputError
from seqentropy.io.formats import first_uncommented
from seqentropy.io.streams import Text
from seqentropy.sequence.batch import Entry

if TYPE_CHECKING:
    from Bio.SeqRecord import SeqRecord


def first_line(text: Text) -> str:
    """Read past blank lines and comments, and return the next line, or nothing at the end."""
    return first_uncommented(iter(text.stream.readline, ""))


@contextmanager
def parser_errors(file: str, kind: str, record: int | None = None) -> Iterator[None]:
    """Put the many ways in which a parser fails on a damaged file into one message."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".!") or "unexpected layout"
        subject = f"record {record:,} " if record else ""
        raise InputError(
            f"{subject}cannot be read as {kind.upper()}: {cause}.", file=file
        ) from None


def annotated(text: Text, kind: str) -> Iterator["SeqRecord"]:
    """Yield the records of a GenBank, EMBL, Swiss-Prot or PIR file, features and all."""
    from Bio import SeqIO

    first = first_line(text)
    lines: Iterable[str] = itertools.chain([first] if first else [], text.stream)
    stream = LineStream(_tidy_pir(lines) if kind == "pir" else _closed_records(lines, text.source))
    records = SeqIO.parse(stream, kind)
    for number in itertools.count(1):
        with parser_errors(text.source, kind, number):
            record = next(records, None)
        if record is None:
            break
        yield record
    if first and number == 1:
        raise InputError(f"no {kind.upper()} record was found.", file=text.source)


def annotated_entries(text: Text, kind: str) -> Iterator[Entry]:
    for record in annotated(text, kind):
        if record.seq is None or not record.seq.defined:
            raise InputError(
                f"'{record.id}' holds annotation but no letters. "
                "Download the record with its sequence.",
                file=text.source,
            )
        yield f"{record.id or record.name} {record.description}", str(record.seq)


def _closed_records(lines: Iterable[str], source: str) -> Iterator[str]:
    """Refuse a record that is left open, since Biopython returns half of one as if whole."""
    is_open = False
    for line in lines:
        if line.startswith(("LOCUS ", "ID   ", "//")):
            is_open = not line.startswith("//")
        yield line
    if is_open:
        raise InputError("the last record lacks its closing '//': it is truncated.", file=source)


def _tidy_pir(lines: Iterable[str]) -> Iterator[str]:
    """Drop the notes, such as 'C; ...', and write Modeller's chain breaks as gaps."""
    previous = ""
    for line in lines:
        if line.startswith(">") or previous.startswith(">"):
            yield line
        elif not re.match("[A-Z];", line):
            yield line.replace("/", "-")
        previous = line


class LineStream:
    """Lines as a text stream, or as much of one as Biopython asks for."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)

    def __iter__(self) -> Iterator[str]:
        return self._lines

    def __next__(self) -> str:
        return next(self._lines)

    def read(self, size: int) -> Any:
        return ""

    def readline(self) -> str:
        return next(self._lines, "")
