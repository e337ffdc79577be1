"""Keeping mates in step."""

from collections.abc import Iterator
from dataclasses import dataclass

from seqentropy._support.arrays import Bytes, Ints, Texts
from seqentropy.complexity._spans import first_mismatch
from seqentropy.errors import InputError
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.records import text_spans


@dataclass(frozen=True, eq=False)
class Reads:
    """Some records of a batch."""

    batch: Batch
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice) -> "Reads":
        return Reads(self.batch, self.numbers[rows])

    @property
    def rows(self) -> slice:
        return slice(self.numbers.start, self.numbers.stop, self.numbers.step)

    @property
    def ids(self) -> Texts:
        return self.batch.ids[self.rows]


Mates = tuple[Reads, ...]
"""Single reads, or first and second mates in step."""


def unpaired(batches: Iterator[Batch]) -> Iterator[Mates]:
    return zip(map(_all_of, batches), strict=True)


def paired(firsts: Iterator[Batch], seconds: Iterator[Batch]) -> Iterator[Mates]:
    """Cut two streams into at least one chunk of equally many reads."""
    streams = [map(_all_of, firsts), map(_all_of, seconds)]
    one, other = (next(stream, None) for stream in streams)
    while one is not None and other is not None:
        size = min(len(one), len(other))
        yield _in_step(one[:size], other[:size])
        one = one[size:] or next(filter(len, streams[0]), None)
        other = other[size:] or next(filter(len, streams[1]), None)
    if longer := one or other:
        problem = f"'{longer.ids[0]}' has no mate: the other file ends first, and may be truncated."
        raise InputError(problem, file=longer.batch.source)


def deinterleaved(batches: Iterator[Batch]) -> Iterator[Mates]:
    """Pair each read with the next."""
    single: Reads | None = None
    for reads in map(_all_of, batches):
        if single and reads:
            yield _in_step(single, reads[:1])
            single, reads = None, reads[1:]
        even = len(reads) - len(reads) % 2
        yield _in_step(reads[0:even:2], reads[1:even:2])
        single = reads[even:] or single
    if single:
        problem = f"the last read, '{single.ids[0]}', has no mate. Is the file truncated?"
        raise InputError(problem, file=single.batch.source)


def _all_of(batch: Batch) -> Reads:
    return Reads(batch, range(len(batch)))


def _in_step(one: Reads, other: Reads) -> Mates:
    if not one:
        return one, other
    files = " and ".join(dict.fromkeys([one.batch.source, other.batch.source]))
    if (one.batch.qualities is None) != (other.batch.qualities is None):
        raise InputError("one is FASTQ and the other is not.", file=files)
    if one.batch.alphabet != other.batch.alphabet:
        raise InputError("one reads as DNA and the other as protein. Set `alphabet`.", file=files)
    if (pair := first_mismatch(*_titles(one), *_titles(other))) is not None:
        problem = (
            f"the mates are out of step: '{one.ids[pair]}' meets '{other.ids[pair]}'. "
            "Restore the pairs first, for example with seqkit pair."
        )
        raise InputError(problem, file=files)
    return one, other


def _titles(reads: Reads) -> tuple[Bytes, Ints, Ints]:
    return text_spans(reads.batch.titles[reads.rows])
