"""Reading SAM, BAM and CRAM through pysam, which is never left to find a file by itself."""

import contextlib
import functools
import itertools
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from seqentropy._support.arrays import merged_intervals
from seqentropy.alignment.alignment_options import Selection
from seqentropy.alignment.sources.aligned_reads import OpenReads, Read, ReadFile, ReadOptions, Span
from seqentropy.errors import InputError, warn
from seqentropy.io.pipe import Pipe
from seqentropy.io.reference_genome import GenomeFile, open_genome
from seqentropy.io.streams import StrPath, Text, decoding, source_name

if TYPE_CHECKING:
    from pysam import AlignedSegment, AlignmentFile

_CHUNK_BYTES = 1 << 18
_LETTERS_PER_BATCH = 1 << 17
_LEAST_LETTERS = 100
"""What a shorter read counts for in a batch."""
_PAIRED, _UNMAPPED = 0x1, 0x4
_LEFT_OUT = 0xF04
"""Unmapped, secondary, failed, duplicate and supplementary."""
_CRAM_ENDS = (
    bytes.fromhex("0f000000ffffffff0fe0454f4600000000010005bdd94f0001000606010001000100ee63014b"),
    bytes.fromhex("e0454f460000000001000001000606010001000100"),
)
"""The end markers of versions 3 and 2.1."""
_INDEX_RESOLUTION = 1 << 14
"""An index finds reads no more exactly than this, so closer spans are fetched together."""
_INDEX_SUFFIXES = {"BAM": (".csi", ".bai"), "CRAM": (".crai",)}


def read_file(
    path: StrPath, format: str, content: BinaryIO | Text, options: ReadOptions
) -> ReadFile:
    """Take over an open file that has turned out to be SAM, BAM or CRAM."""
    chunks = _sam_chunks(content) if isinstance(content, Text) else _chunks(content, format)
    opener = functools.partial(_open, path, format, chunks, options)
    return ReadFile(source_name(path), format, options, opener)


@contextlib.contextmanager
def _open(
    path: StrPath, format: str, chunks: Iterator[bytes], options: ReadOptions, selection: Selection
) -> Iterator[OpenReads]:
    import pysam

    pysam.set_verbosity(0)
    if format == "CRAM" and selection.reference is None:
        raise InputError(
            "CRAM holds only how the reads differ from the genome, which is never fetched. "
            "Give its FASTA file as `reference`."
        )
    with contextlib.ExitStack() as cleanup:
        genome = None
        if selection.reference is not None:
            genome = cleanup.enter_context(open_genome(selection))
        open_file = functools.partial(
            pysam.AlignmentFile,
            check_sq=False,
            reference_filename=genome.path if genome and format == "CRAM" else None,
        )
        file = pipe = None
        if options.region is not None and (index := _index_of(path, format)):
            try:
                # htslib would take a relative name such as http:x for an address.
                file = open_file(os.path.abspath(path), index_filename=str(index))  # noqa: PTH100
            except (OSError, ValueError):
                problem = f"it cannot be read through {index.name}, so all of it is read."
                warn(problem, file=source_name(path))
        if file is None:
            pipe = cleanup.enter_context(Pipe(chunks))
            try:
                file = open_file(pipe.output)
            except (OSError, ValueError):
                raise _damage(pipe, "its header is missing, truncated or damaged.") from None
        cleanup.callback(_close, file)
        lengths = _lengths_in(file, genome if format == "CRAM" else None)
        reader = _Reader(file, pipe, format, options.min_mapq, source_name(path))
        yield OpenReads(lengths, genome, reader.batches)


def _lengths_in(file: "AlignmentFile", genome: GenomeFile | None) -> dict[str, int]:
    lengths = dict(zip(file.references, file.lengths, strict=True))
    if not lengths:
        raise InputError(
            "its header names no reference sequence. If the reads are not aligned, align them "
            "first. If they come from samtools view, give that its option -h."
        )
    # For a sequence that it is not given, htslib would go where the header or the environment says.
    for name, length in lengths.items() if genome else ():
        genome.require(name, length)  # type: ignore[union-attr]
    return lengths


class _Reader:
    def __init__(
        self, file: "AlignmentFile", pipe: Pipe | None, format: str, min_mapq: int, source: str
    ) -> None:
        self._file, self._pipe, self._format = file, pipe, format
        self._min_mapq, self._source = min_mapq, source

    def batches(self, spans: Mapping[str, list[Span]] | None) -> Iterator[tuple[str, list[Read]]]:
        records = self._file if self._pipe or spans is None else self._fetched(spans)
        try:
            yield from self._batches(records, spans)
        except (OSError, UnicodeDecodeError):
            raise _damage(self._pipe, _DAMAGE[self._format]) from None
        if self._pipe:
            self._pipe.raise_error()

    def _batches(
        self, records: Iterable["AlignedSegment"], spans: Mapping[str, list[Span]] | None
    ) -> Iterator[tuple[str, list[Read]]]:
        sequence, name, last_start, low, high, length = -1, "", 0, 0, 0, 0
        reads, size, min_mapq = list[Read](), 0, self._min_mapq
        for record in records:
            flag, start = record.flag, record.reference_start
            if flag & _UNMAPPED:
                self._check_unmapped(record)
                continue
            if record.reference_id != sequence or start < last_start:
                if record.reference_id <= sequence or start < 0:
                    raise InputError(
                        f"the read '{record.query_name}' at {record.reference_name}:{start + 1} is "
                        "out of order. Sort the file by position with samtools sort."
                    )
                if reads:
                    yield name, reads
                sequence, name, reads = record.reference_id, str(record.reference_name), []
                length = self._file.get_reference_length(name)
                low, high = (0, sys.maxsize) if spans is None else _hull(spans.get(name, []))
            last_start = start
            if (
                flag & _LEFT_OUT
                or start >= high
                or (min_mapq and record.mapping_quality < min_mapq)
            ):
                continue
            end = record.reference_end
            if end is None or end <= low or (letters := record.query_sequence) is None:
                continue
            if end > length:
                warn(f"what reads have past the end of '{name}' is left out.", file=self._source)
                length = sys.maxsize
            try:  # pysam's quick way fails on a quality over 94, and is wrong for one letter
                qualities = record.query_qualities_str if len(letters) > 1 else _qualities(record)
            except UnicodeDecodeError:
                qualities = _qualities(record)
            own = record.query_name if flag & _PAIRED else None
            reads.append((own, start, end, record.cigarstring or "", letters, qualities))
            size += len(letters) + _LEAST_LETTERS
            if size > _LETTERS_PER_BATCH:
                yield name, reads
                reads, size = [], 0
        if reads:
            yield name, reads

    def _check_unmapped(self, record: "AlignedSegment") -> None:
        """htslib takes a line of SAM for unmapped if the header lacks its sequence."""
        is_placed = record.reference_start >= 0 and record.cigartuples
        if self._format == "SAM" and record.reference_id < 0 and is_placed:
            raise InputError(
                f"the read '{record.query_name}' is on a sequence that has no @SQ line in the "
                "header. Add the lines with samtools view -h -T genome.fa."
            )

    def _fetched(self, spans: Mapping[str, list[Span]]) -> Iterator["AlignedSegment"]:
        """Yield the reads that overlap some spans, once each and in order."""
        for name, own in spans.items():
            reached = -1
            for start, end in merged_intervals(own, _INDEX_RESOLUTION):
                records = self._file.fetch(name, start, end)
                yield from (record for record in records if record.reference_start >= reached)
                reached = end


_DAMAGE = {
    "SAM": "a line is truncated or damaged. samtools view says which.",
    "BAM": "it is truncated or damaged. Copy or download the file again.",
    "CRAM": "it is truncated or damaged, or `reference` is not the genome that it was made with.",
}


def _chunks(content: BinaryIO, format: str) -> Iterator[bytes]:
    tail = b""
    while chunk := content.read(_CHUNK_BYTES):
        tail = (tail + chunk[-64:])[-64:]
        yield chunk
    if format == "CRAM" and not tail.endswith(_CRAM_ENDS):
        raise InputError("it is truncated: CRAM's end marker is missing. Copy the file again.")


def _sam_chunks(text: Text) -> Iterator[bytes]:
    with decoding(text.source):
        while lines := text.stream.read(_CHUNK_BYTES) + text.stream.readline():
            if "\n\n" in lines or lines.startswith("\n"):
                lines = "".join(f"{line}\n" for line in lines.split("\n") if line)
            yield lines.encode(errors="surrogateescape")


def _qualities(record: "AlignedSegment") -> str | None:
    """Spell qualities as SAM does, even those above its limit of 93."""
    scores = record.query_qualities
    return None if scores is None else "".join(chr((score + 33) % 256) for score in scores)


def _index_of(path: StrPath, format: str) -> Path | None:
    """Return the index beside a file, unless the file is the newer or lacks CRAM's end marker."""
    file = Path(path).absolute()
    if str(path) == "-" or not file.is_file():
        return None
    with file.open("rb") as stored:
        stored.seek(max(file.stat().st_size - 64, 0))
        if format == "CRAM" and not stored.read().endswith(_CRAM_ENDS):
            return None
    for stem, suffix in itertools.product(
        (file, file.with_suffix("")), _INDEX_SUFFIXES.get(format, ())
    ):
        index = Path(f"{stem}{suffix}")
        if index.is_file() and index.stat().st_mtime >= file.stat().st_mtime:
            return index
    return None


def _damage(pipe: Pipe | None, problem: str) -> InputError:
    if pipe:
        pipe.raise_error()
    return InputError(problem)


def _close(file: "AlignmentFile") -> None:
    with contextlib.suppress(OSError):  # after damage, closing raises it again
        file.close()


def _hull(spans: list[Span]) -> Span:
    return (spans[0][0], max(end for _, end in spans)) if spans else (0, 0)
