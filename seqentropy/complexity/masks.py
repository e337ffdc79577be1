"""Finding the regions of low complexity, and masking them. The rules are in `methods`."""

import copy
import functools
import itertools
from collections.abc import Iterator
from typing import Any, TypedDict, Unpack

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, group_by_size
from seqentropy._support.threads import peek, thread_map
from seqentropy.complexity._spans import marked_runs
from seqentropy.complexity.masked import LowComplexity, MaskedRecords, masked_letters
from seqentropy.complexity.methods import Method, masking_method, require_alphabet
from seqentropy.sequence.batch import Batch
from seqentropy.sequence.record_selection import Job, SelectedRecords, map_inputs, map_selections
from seqentropy.sequence.records import RecordStream, Sequences, is_sequence
from seqentropy.sequence.regions import RegionsLike, as_regions
from seqentropy.sequence.short import one_batch

LETTERS_AT_ONCE = 1 << 18
_REACHES_PER_PIECE = 8


class MaskOptions(TypedDict, total=False):
    method: str | None
    window: int | None
    k: int | None
    threshold: float | None
    extend: float | None
    threads: int | None


def low_complexity(
    sequence: Sequences,
    *,
    region: RegionsLike | None = None,
    flank: int = 0,
    alphabet: str = "auto",
    **options: Unpack[MaskOptions],
) -> Any:
    """Find the regions of low complexity. Those that touch are merged, and a run of N is none.

    Parameters
    ----------
    sequence
        One sequence, or many as `sequence_table` takes them.
    region, flank, alphabet
        As for `sequence_table`. Only a region's own letters are looked at.
    **options
        `method` is "dust" (the default for DNA: `window` 64, `threshold` 20), "seg" (for protein:
        `window` 12, `threshold` 2.2, `extend` 2.5) or "entropy" (for DNA: `window` 80, `k` 5,
        `threshold` 0.7). `threads` is by default the CPUs granted, at most 4.

    Returns
    -------
    numpy.ndarray or LowComplexity
        For one sequence, rows of start and end, which are as in BED. For many, a table with `id`.

    Examples
    --------
    >>> low_complexity("GATCCTGAAAAAAAAAAAACGTTAGC")
    array([[ 7, 19]])
    >>> low_complexity({"a": "ACGTTGCA", "b": "TTTTTTTT"}).id
    array(['b'], dtype=object)
    """
    if region is None and not flank and is_sequence(sequence):
        return _find(one_batch(sequence, alphabet), options)[1][:, 1:].copy()
    blocks = map_inputs(_job(False, options), sequence, as_regions(region, flank), alphabet)
    table = LowComplexity.joined(block.regions for block in blocks)
    return np.column_stack([table.start, table.end]) if is_sequence(sequence) else table


def mask(
    sequence: Sequences,
    *,
    hard: bool = False,
    region: RegionsLike | None = None,
    flank: int = 0,
    alphabet: str = "auto",
    **options: Unpack[MaskOptions],
) -> Any:
    """Put the regions of low complexity in lower case, or replace them with N or X.

    Parameters
    ----------
    sequence
        One sequence, or many as `sequence_table` takes them.
    hard
        Write N in DNA and X in protein, instead of lower case.
    region, flank
        As for `sequence_table`. Each region becomes a record, named ID:FIRST-LAST.
    alphabet, **options
        As for `low_complexity`.

    Returns
    -------
    sequence or iterator of SeqRecord
        One text, `Seq` or `SeqRecord` gives a copy of the same type, and another library's record
        a `SeqRecord`. Many sequences, or regions, give records that a loop or `write` takes.

    Examples
    --------
    >>> mask("GATCCTGAAAAAAAAAAAACGTTAGC")
    'GATCCTGaaaaaaaaaaaaCGTTAGC'
    >>> [str(record.seq) for record in mask(["ACGTTGCA", "TTTTTTTT"], hard=True)]
    ['ACGTTGCA', 'NNNNNNNN']
    """
    is_whole = region is None and not flank
    if is_whole and _can_be_copied(sequence):
        batch = one_batch(sequence, alphabet)
        return _like(sequence, masked_letters(batch, _find(batch, options)[1], hard).tobytes())
    originals: Iterator[Any] | None = None
    if is_whole and not is_sequence(sequence):
        sequence, originals = _with_seq_records(sequence)
    blocks = stream_mask(
        sequence, hard=hard, region=region, flank=flank, alphabet=alphabet, **options
    )
    records = RecordStream(map(MaskedRecords.to_batch, peek(blocks)[1]))  # bad input fails now
    if originals:  # they keep their features and annotations
        return (
            _like(original, bytes(new.seq or b"")) if _is_seq_record(original) else new
            for new, original in zip(records, originals, strict=True)
        )
    return next(records) if is_whole and is_sequence(sequence) else records


def stream_mask(
    records: Sequences,
    *,
    hard: bool = False,
    region: RegionsLike | None = None,
    flank: int = 0,
    alphabet: str = "auto",
    **options: Unpack[MaskOptions],
) -> Iterator[MaskedRecords]:
    """Mask records in blocks, which also hold the regions and how much of each record they cover.

    Parameters
    ----------
    records
        One sequence, or many as `sequence_table` takes them.
    hard, region, flank, alphabet, **options
        As for `mask`.

    Returns
    -------
    iterator of MaskedRecords
        At least one block. `write`, `write_masked` and `plot.windows` take the iterator.

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(se.stream_mask(se.read_sequences("data/lambda.fa")), "repeats.bed")
    >>> [block.summary.masked for block in se.stream_mask(se.read_sequences("data/lambda.fa"))]
    [array([172])]
    """
    regions = as_regions(region, flank)
    return map_inputs(_job(hard, options), records, regions, alphabet, verbatim=True)


def _job(hard: bool, options: MaskOptions) -> Job[MaskedRecords]:
    def masked(selection: SelectedRecords) -> MaskedRecords:
        return MaskedRecords(selection, *_find(selection.batch, options), hard)

    return functools.partial(map_selections, masked, threads=options.get("threads"))


def _find(batch: Batch, options: MaskOptions) -> tuple[Method, Ints]:
    """Return the method, and its regions as rows of record, start and end."""
    method = masking_method(batch.alphabet.name, **options)
    require_alphabet(method.name, batch)
    return method, marked_runs(_marks(batch, method, options.get("threads")), batch.offsets)


def _marks(batch: Batch, method: Method, threads: int | None) -> Bytes:
    """Return 1 for each letter of low complexity, and 0 for the others."""
    marks, offsets = np.zeros(len(batch.letters), np.uint8), batch.offsets
    if len(marks) <= LETTERS_AT_ONCE:
        method.mark(batch.letters, offsets, marks)
        return marks

    def mark_piece(piece: tuple[int, int]) -> None:
        """Mark a piece with enough of its surroundings, and keep only the piece's own marks."""
        (low, high), reach = piece, method.reach or 0
        first, last = max(low - reach, 0), min(high + reach, len(marks))
        inner = offsets[np.searchsorted(offsets, first) : np.searchsorted(offsets, last)]
        own = np.zeros(last - first, np.uint8)
        bounds = np.concatenate([[first], inner, [last]]) - first
        method.mark(batch.letters[first:last], bounds, own)
        marks[low:high] = own[low - first : high - first]

    list(thread_map(mark_piece, _pieces(batch, method), threads))
    return marks


def _pieces(batch: Batch, method: Method) -> Iterator[tuple[int, int]]:
    total = len(batch.letters)
    if method.reach is None:
        whole = group_by_size(batch.lengths, LETTERS_AT_ONCE)
        return ((batch.offsets[rows.start], batch.offsets[rows.stop]) for rows in whole)
    size = max(LETTERS_AT_ONCE, _REACHES_PER_PIECE * method.reach)
    return ((low, min(low + size, total)) for low in range(0, total, size))


def _is_seq_record(thing: object) -> bool:
    return hasattr(thing, "letter_annotations")


def _can_be_copied(sequence: object) -> bool:
    """Recognise text, and without importing Biopython its `Seq` and `SeqRecord`."""
    is_text = isinstance(sequence, str | bytes | bytearray)
    return is_text or hasattr(type(sequence), "back_transcribe") or _is_seq_record(sequence)


def _with_seq_records(sequences: Any) -> tuple[Any, Iterator[Any] | None]:
    """If these are `SeqRecord`s from memory, return a second way through them."""
    if isinstance(sequences, RecordStream) or not isinstance(sequences, list | tuple | Iterator):
        return sequences, None
    ours, originals = itertools.tee(sequences)
    return ours, originals if _is_seq_record(next(copy.copy(ours), None)) else None


def _like(original: Any, letters: bytes) -> Any:
    if isinstance(original, str):
        return letters.decode()
    if not hasattr(original, "seq"):
        return type(original)(letters)
    record = copy.deepcopy(original)
    record.seq = type(original.seq)(letters)
    record.letter_annotations = dict(original.letter_annotations)  # setting `seq` may clear them
    return record
