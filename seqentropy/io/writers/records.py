"""Writing records back as FASTA or FASTQ."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from seqentropy.io._records import wrapped
from seqentropy.io.writers.delimited import encode_text
from seqentropy.sequence.batch import BATCH_BYTES, Batch

_USUAL_WIDTH = 60
_UNWRAPPED = 1 << 40


def line_width(head: str) -> int:
    """Return the width at which a FASTA file wraps its sequences, so that ours may do the same."""
    if not re.search(r"(?m)^\s*>", head):
        return _USUAL_WIDTH
    full_lines = re.findall(r"(?m)^([^>#;\s]\S*)\n(?=[^>\s])", head)
    return max(map(len, full_lines), default=_UNWRAPPED)


def record_texts(batch: Batch, width: int, stop: int | None = None) -> list[bytes]:
    """Return the text of each record: FASTQ if the batch has qualities, else FASTA."""
    ends = batch.offsets[: None if stop is None else stop + 1].tolist()
    letters = batch.letters[: ends[-1]].tobytes()
    records = zip(
        map(encode_text, batch.titles),
        map(letters.__getitem__, map(slice, ends, ends[1:])),
        strict=False,
    )
    if batch.qualities is None:
        return [b">%b\n" % title + wrapped(text, width) for title, text in records]
    with_qualities = zip(records, map(encode_text, batch.qualities), strict=False)
    return [b"@%b\n%b\n+\n%b\n" % (*record, quality) for record, quality in with_qualities]


def write_records(batch: Batch, width: int, stream: BinaryIO) -> None:
    """Only a batch's last record can be a chromosome, and that goes out a stretch at a time."""
    last = len(batch) - 1
    if batch.qualities is not None or len(batch.letters) < 2 * BATCH_BYTES:
        stream.write(b"".join(record_texts(batch, width)))
    else:
        stream.writelines(
            [*record_texts(batch, width, last), b">%b\n" % encode_text(batch.titles[last])]
        )
        stream.writelines(_stretches(batch, last, width))


def _stretches(batch: Batch, record: int, width: int) -> Iterator[memoryview | bytearray]:
    letters, step = batch.letters_of(record), (BATCH_BYTES // width + 1) * width
    if width >= len(letters):
        yield letters.data
        yield bytearray(b"\n")
        return
    for start in range(0, len(letters), step):
        yield wrapped(letters[start : start + step].tobytes(), width)
