"""FASTQ: four-line records are scanned in place, and Biopython unwraps any others."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from seqentropy._support.arrays import Bytes, Ints
from seqentropy.alphabet import DNA, Alphabet
from seqentropy.errors import InputError
from seqentropy.io.entries import LineStream, first_line
from seqentropy.io.formats import COMMENT_MARKS
from seqentropy.io.sequences._fastq import scan_fastq
from seqentropy.io.streams import Text, decoding
from seqentropy.sequence.batch import Batch, TextSpans, batch_of_reads, batches_of, with_alphabet

CHUNK_BYTES = 1 << 20
_LONGEST_RECORD = 1 << 28
_Read = Callable[[int], bytes]


class FastqChunk(NamedTuple):
    """Whole records in place. Record `i` is ``text[first[i]:end[i]]``."""

    text: Bytes
    first: Ints
    end: Ints
    base_starts: Ints
    lengths: Ints
    title_lengths: Ints
    quality_starts: Ints


def fastq_batches(text: Text, alphabet: Alphabet | None) -> Iterator[Batch]:
    """Return at least one batch. Titles and qualities become `str` only if they are asked for."""
    encoding = "cp1252" if text.stream.encoding == "cp1252" and _is_bytewise(text) else "utf-8"

    def packed(chunk: FastqChunk) -> Batch:
        titles = TextSpans(chunk.text, chunk.first + 1, chunk.title_lengths, encoding)
        bases = TextSpans(chunk.text, chunk.base_starts, chunk.lengths, encoding)
        qualities = TextSpans(chunk.text, chunk.quality_starts, chunk.lengths, "latin-1")
        raw = TextSpans(chunk.text, chunk.first, chunk.end - chunk.first, encoding)
        return batch_of_reads(text.source, alphabet or DNA, titles, bases, qualities, raw)

    if not text.head.strip():
        return batches_of([], text.source, alphabet or DNA)
    batches = map(packed, fastq_chunks(text))
    return batches if alphabet else with_alphabet(batches, DNA)


def fastq_chunks(text: Text) -> Iterator[FastqChunk]:
    """Yield the file in chunks of whole records, and refuse it where it is damaged."""
    with decoding(text.source):
        rest, read = _as_bytes(text)
        number, ended, is_unwrapping = 1, False, False
        while not ended:
            more = read(max(CHUNK_BYTES, len(rest)))
            ended = not more
            if ended and rest and not rest.endswith(b"\n"):
                more = b"\n"
            if not (chunk := np.frombuffer(rest + more, np.uint8)).size:
                return
            spans, used, damaged = scan_fastq(chunk)
            yield FastqChunk(chunk, *spans)
            number, rest = number + spans.shape[1], chunk[used:].tobytes()
            if damaged and not is_unwrapping and _could_be_wrapped(rest):
                read = _unwrapping(rest, read, number, text.source)
                rest, ended, is_unwrapping = b"", False, True
            elif damaged or (ended and rest) or len(rest) > _LONGEST_RECORD:
                raise InputError(f"read {number:,}{_fault(rest)}", file=text.source)


def _is_bytewise(text: Text) -> bool:
    """Reads pass as they are, unless their encoding or line ends are ones that no aligner takes."""
    content: Any = text.stream.buffer
    return "16" not in text.stream.encoding and b"\n" in content.peek()


def _as_bytes(text: Text) -> tuple[bytes, _Read]:
    """Return the first record's first line, and a way to read on."""

    def encoded(lines: str) -> bytes:
        return lines.encode(errors="surrogateescape")

    if not _is_bytewise(text):
        return encoded(first_line(text)), lambda size: encoded(text.stream.read(size))
    content, comments = text.stream.buffer, tuple(map(str.encode, COMMENT_MARKS))
    lines = (line.removeprefix(b"\xef\xbb\xbf").lstrip() for line in content)
    first = next((line for line in lines if line and not line.startswith(comments)), b"")
    return first, content.read


def _could_be_wrapped(rest: bytes) -> bool:
    """Say whether the bases run on, or the qualities do, where no other record follows them."""
    lines = [*rest.split(b"\n", 8)[:8], b"", b"", b"", b""]
    title, _, plus, _, next_title, next_bases, next_plus, _ = lines[:8]
    is_followed = next_title[:1] + next_plus[:1] == b"@+" and next_bases.strip().isalpha()
    return title.startswith(b"@") and not (plus.startswith(b"+") and is_followed)


def _unwrapping(rest: bytes, read: _Read, first_number: int, source: str) -> _Read:
    """Return a way to read on that gives wrapped records as four lines each."""
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    def lines() -> Iterator[str]:
        unfinished = b""
        for block in itertools.chain([rest], iter(lambda: read(CHUNK_BYTES), b""), [b"\n"]):
            *whole, unfinished = (unfinished + block).split(b"\n")
            yield from (line.decode(errors="surrogateescape") + "\n" for line in whole)

    stream: Any = LineStream(lines())
    records, numbers = FastqGeneralIterator(stream), itertools.count(first_number)

    def read_unwrapped(size: int) -> bytes:
        text = bytearray()
        while len(text) < size:
            number = next(numbers)
            try:
                record = next(records, None)
            except InputError:
                raise
            except ValueError as error:
                problem = (
                    f"read {number:,} is truncated or damaged. {str(error)[:200].rstrip('.')}."
                )
                raise InputError(problem, file=source) from None
            if record is None:
                break
            text += "@{}\n{}\n+\n{}\n".format(*record).encode(errors="surrogateescape")
        return bytes(text)

    return read_unwrapped


def _fault(rest: bytes) -> str:
    title, *lines = (line.strip().decode(errors="replace") for line in rest.split(b"\n", 4)[:4])
    if not title.startswith("@"):
        return f" should begin with '@', but begins {title[:40]!r}. The file is damaged."
    name = f" ('{title[1:61]}')"
    if rest.count(b"\n") < 4:
        return f"{name} is cut short: the file is truncated."
    return (
        f"{name} has {len(lines[0]):,} bases but {len(lines[2]):,} qualities: "
        "the file is truncated or damaged."
    )
