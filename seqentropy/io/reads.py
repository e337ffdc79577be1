"""Reading reads in chunks, and writing the chosen ones byte for byte."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from seqentropy._support.arrays import Bools, Bytes, offsets_of
from seqentropy.alphabet import LETTERS, PROTEIN_ONLY
from seqentropy.complexity._spans import first_foreign
from seqentropy.complexity.reads import Reads
from seqentropy.errors import InputError
from seqentropy.io._records import copy_spans, scan_fastq
from seqentropy.io.entries import first_line
from seqentropy.io.formats import COMMENT_MARKS, SEQUENCE_FORMATS, format_of
from seqentropy.io.sequences import batches_in
from seqentropy.io.streams import StrPath, Text, open_text
from seqentropy.io.writers.delimited import encode_text
from seqentropy.io.writers.records import line_width, record_texts

CHUNK_BYTES = 1 << 20
_LONGEST_RECORD = 1 << 28


def read_reads(path: StrPath, alphabet: str, input_format: str) -> Iterator[Reads]:
    """Yield chunks of reads. Those of FASTQ still need `require_bases`, which threads can share."""
    with open_text(path) as text:
        if format_of(text, input_format, SEQUENCE_FORMATS, "reads") == "fastq":
            yield from _fastq(text)
        else:
            width = line_width(text.head)
            for batch in batches_in(text, alphabet, input_format):
                if len(batch):
                    yield Reads.of(batch, record_texts(batch, width))


def require_bases(reads: Reads, alphabet: str) -> None:
    allowed = LETTERS if alphabet == "dna" else LETTERS - PROTEIN_ONLY
    table = np.zeros(256, np.uint8)
    table[list(map(ord, allowed))] = 1
    if fault := first_foreign(reads.letters, reads.starts, reads.lengths, table):
        read, position = reads[fault[0] : fault[0] + 1], fault[1]
        found = chr(read.letters[read.starts[0] + position])
        advice = " If it is not protein, use `alphabet='dna'`." if found in PROTEIN_ONLY else ""
        raise InputError(
            f"'{read.ids[0]}' has {found!r} at position {position + 1:,}, "
            f"which is no nucleotide.{advice}",
            file=read.source,
        )


def chosen_text(mates: Sequence[Reads], chosen: Bools) -> Bytes:
    """Return the text of the chosen reads, with mates one after the other."""
    starts, ends = [x.first[chosen] for x in mates], [x.end[chosen] for x in mates]
    places = offsets_of((np.array(ends) - starts).T.ravel())
    text = np.empty(places[-1], np.uint8)
    for mate, reads in enumerate(mates):
        copy_spans(reads.text, starts[mate], ends[mate], text, places[mate :: len(mates)].copy())
    return text


def _fastq(text: Text) -> Iterator[Reads]:
    rest, read = _as_bytes(text)
    number, ended = 1, False
    while not ended:
        more = read(max(CHUNK_BYTES, len(rest)))
        ended = not more
        if ended and rest and not rest.endswith(b"\n"):
            more = b"\n"
        if not (chunk := np.frombuffer(rest + more, np.uint8)).size:
            return
        (first, end, starts, lengths), used, damaged = scan_fastq(chunk)
        yield Reads(text.source, chunk, first, end, chunk, starts, lengths)
        number, rest = number + len(first), chunk[used:].tobytes()
        if damaged or (ended and rest) or len(rest) > _LONGEST_RECORD:
            raise InputError(f"read {number:,}{_fault(rest)}", file=text.source)


def _as_bytes(text: Text) -> tuple[bytes, Callable[[int], bytes]]:
    """Return the first record's first line, and a way to read on.

    Reads pass as they are, unless their encoding or line ends are ones that no aligner takes.
    """
    content = text.stream.buffer
    if "16" in text.stream.encoding or b"\n" not in content.peek():  # type: ignore[attr-defined]
        return encode_text(first_line(text)), lambda size: encode_text(text.stream.read(size))
    lines = (line.removeprefix(b"\xef\xbb\xbf").lstrip() for line in content)
    comments = tuple(map(str.encode, COMMENT_MARKS))
    return next(
        (line for line in lines if line and not line.startswith(comments)), b""
    ), content.read


def _fault(rest: bytes) -> str:
    title, *lines = (line.strip().decode(errors="replace") for line in rest.split(b"\n", 4)[:4])
    if not title.startswith("@"):
        return f" should begin with '@', but begins {title[:40]!r}. The file is damaged."
    name = f" ('{title[1:61]}')"
    if rest.count(b"\n") < 4:
        return f"{name} is cut short: the file is truncated."
    if lines[1].startswith("+"):
        return (
            f"{name} has {len(lines[0]):,} bases but {len(lines[2]):,} qualities: "
            "the file is truncated or damaged."
        )
    return (
        f"{name} has no '+' on its third line. filter does not read wrapped FASTQ: "
        "unwrap it first, for example with seqtk seq."
    )
