"""Reads in chunks, as slices of the text that they came in, and keeping mates in step."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, Texts, offsets_of, text_array
from seqentropy.alphabet import DNA
from seqentropy.complexity._spans import first_mismatch
from seqentropy.errors import InputError
from seqentropy.sequence.batch import Batch

Chunk = tuple["Reads", ...]
"""Single reads, or first and second mates in step."""


@dataclass(frozen=True, eq=False)
class Reads:
    """Record `i` is ``text[first[i]:end[i]]``. Its bases begin at ``letters[starts[i]]``."""

    source: str
    text: Bytes
    first: Ints
    end: Ints
    letters: Bytes
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, batch: Batch, records: Sequence[bytes] | None = None) -> "Reads":
        """Take a batch, with the text of each record if it is to be written."""
        if batch.alphabet != DNA:
            problem = (
                "reads must be nucleotides, but this is protein. Use mask, or `alphabet='dna'`."
            )
            raise InputError(problem, file=batch.source)
        if records is None:
            records = [f">{name}\n".encode(errors="surrogateescape") for name in batch.ids]
        bounds = offsets_of(np.fromiter(map(len, records), np.int64))
        text = np.frombuffer(b"".join(records), np.uint8)
        return cls(
            batch.source,
            text,
            bounds[:-1],
            bounds[1:],
            batch.letters,
            batch.offsets[:-1],
            batch.lengths,
        )

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: slice) -> "Reads":
        spans = {
            name: getattr(self, name)[rows].copy() for name in ("first", "end", "starts", "lengths")
        }
        return dataclasses.replace(self, **spans)

    @property
    def ids(self) -> Texts:
        text = self.text.tobytes()
        titles = (text[at + 1 : text.index(b"\n", at)] for at in self.first.tolist())
        return text_array(
            b"".join(x.split(None, 1)[:1]).decode(errors="surrogateescape") for x in titles
        )


def paired(firsts: Iterable[Reads], seconds: Iterable[Reads]) -> Iterator[Chunk]:
    """Cut two streams into chunks of equally many reads."""
    streams = [filter(len, firsts), filter(len, seconds)]
    one, other = (next(stream, None) for stream in streams)
    while one and other:
        size = min(len(one), len(other))
        yield in_step(one[:size], other[:size])
        one, other = one[size:] or next(streams[0], None), other[size:] or next(streams[1], None)
    if longer := one or other:
        problem = (
            f"'{longer[:1].ids[0]}' has no mate: the other file ends first, and may be truncated."
        )
        raise InputError(problem, file=longer.source)


def deinterleaved(stream: Iterable[Reads]) -> Iterator[Chunk]:
    """Pair each read with the next."""
    single: Reads | None = None
    for reads in filter(len, stream):
        if single:
            yield in_step(single, reads[:1])
            reads = reads[1:]
        even = len(reads) - len(reads) % 2
        yield in_step(reads[0:even:2], reads[1:even:2])
        single = reads[even:]
    if single:
        problem = f"the last read, '{single.ids[0]}', has no mate. Is the file truncated?"
        raise InputError(problem, file=single.source)


def in_step(one: Reads, other: Reads) -> Chunk:
    if (one.text[one.first[:1]] != other.text[other.first[:1]]).any():
        raise InputError(f"{one.source} and {other.source}: one is FASTQ and the other is not.")
    if (pair := first_mismatch(one.text, one.first + 1, other.text, other.first + 1)) is not None:
        names = [reads[pair : pair + 1].ids[0] for reads in (one, other)]
        problem = (
            f"the mates are out of step: '{names[0]}' meets '{names[1]}'. "
            "Restore the pairs first, for example with seqkit pair."
        )
        raise InputError(problem, file=" and ".join(dict.fromkeys([one.source, other.source])))
    return one, other
