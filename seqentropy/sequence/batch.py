"""Records laid end to end, so that one call of a kernel serves thousands of short ones."""

import dataclasses
import functools
import itertools
import re
import string
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, Texts, text_array
from seqentropy.alphabet import DNA, FRAMESHIFT_MARKS, LETTERS, PROTEIN_ONLY, Alphabet, LetterCounts
from seqentropy.errors import InputError, warn
from seqentropy.measures._bytes import count_bytes
from seqentropy.sequence._batch import decode_spans, first_words, pack, pack_spans, take_entries

Entry = tuple[str, str]
"""A record as a parser gives it: its title, and the text of its sequence."""

BATCH_BYTES = 1 << 20
USUAL_LINE_WIDTH = 60
UNWRAPPED = 1 << 40
_BYTES_PER_RECORD = 100
_ENOUGH_EVIDENCE = 1_000_000
_SAMPLE_BYTES = 50_000
_MOST_BATCHES_HELD = 32

_LAYOUT = frozenset(string.whitespace + string.digits)
_KEEP = np.array([chr(byte) not in _LAYOUT for byte in range(256)], np.uint8)
_ADVICE = {
    ">": "A header must start its own line: were files joined without a line break between them?",
    "\ufeff": "That is a byte-order mark: were files joined?",
    ";": "Comments may come only before the first record.",
}
# What BioMart writes in place of a sequence. A parser may have taken the blanks out.
# Each holds an o or a q, so nucleotides need not be searched.
_NO_SEQUENCE = re.compile(
    r"\s*(?:Sequence ?(?:un|not ?|is ?not ?)available"
    r"|No ?[\w ']{1,30}(?:annotated|available|found)[a-z ]{0,40})\.?\s*"
)


@dataclass(frozen=True, eq=False)
class TextSpans(Sequence[str]):
    """Stretches of a file's bytes, which become `str` only when they are asked for."""

    text: Bytes
    starts: Ints
    lengths: Ints
    encoding: str

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[str]:
        return iter(decode_spans(self.text, self.starts, self.lengths, self.encoding))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            starts, lengths = self.starts[index].copy(), self.lengths[index].copy()
            return TextSpans(self.text, starts, lengths, self.encoding)
        span = self.text[self.starts[index] :][: self.lengths[index]]
        return span.tobytes().decode(self.encoding, "surrogateescape")


@dataclass(frozen=True, eq=False)
class Batch:
    """Records laid end to end, as they pass from the readers to the measures and the writers.

    Record `i` is ``letters[offsets[i]:offsets[i + 1]]``, without its blanks and digits.
    """

    source: str
    """The file's name, or nothing for records from memory."""
    alphabet: Alphabet
    titles: Sequence[str]
    letters: Bytes
    offsets: Ints
    seen: frozenset[str]
    """Every letter that may occur."""
    qualities: Sequence[str] | None = None
    remarks: tuple[str, ...] = ()
    """How the file was interpreted, where the user should be told."""
    line_width: int = USUAL_LINE_WIDTH
    """Where the file wraps its sequences, so that what we write may do the same."""
    raw: TextSpans | None = None
    """From FASTQ, each record's four lines as they came."""

    def __len__(self) -> int:
        return len(self.titles)

    @functools.cached_property
    def ids(self) -> Texts:
        return ids_of(self.titles)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def letters_of(self, record: int) -> Bytes:
        """Return one record's letters.

        Parameters
        ----------
        record
            Its index, from 0.

        Returns
        -------
        numpy.ndarray
            A byte for each letter, as a view of `letters`.

        Examples
        --------
        >>> import seqentropy as se
        >>> se.read_alignment("data/lambda.fa").to_batch().letters_of(0)[:4].tobytes()
        b'GGGC'
        """
        return self.letters[self.offsets[record] : self.offsets[record + 1]]


def read_as(batch: Batch, alphabet: Alphabet) -> Batch:
    return batch if alphabet == batch.alphabet else dataclasses.replace(batch, alphabet=alphabet)


def without_first(batch: Batch, records: int) -> Batch:
    """Leave out the first records."""
    return dataclasses.replace(
        batch,
        titles=batch.titles[records:],
        letters=batch.letters[batch.offsets[records] :],
        offsets=batch.offsets[records:] - batch.offsets[records],
        qualities=batch.qualities and batch.qualities[records:],
        raw=batch.raw and batch.raw[records:],
    )


def locate_letter(batch: Batch, wanted: frozenset[str]) -> str:
    """Say where the first of some letters that occur is, for a message."""
    index = min(map(batch.letters.tobytes().index, map(ord, wanted)))
    record = int(np.searchsorted(batch.offsets, index, side="right")) - 1
    position = index - batch.offsets[record] + 1
    return f"'{batch.ids[record]}' has '{chr(batch.letters[index])}' at position {position:,}"


def ids_of(titles: Iterable[str]) -> Texts:
    """Return the first word of each title."""
    return text_array(first_words(list(titles)))


def batches_of(
    entries: Iterable[Entry],
    source: str = "",
    alphabet: Alphabet | None = None,
    presumed: Alphabet | None = None,
    remarks: tuple[str, ...] = (),
) -> Iterator[Batch]:
    """Check and pack entries into at least one batch.

    Parameters
    ----------
    alphabet
        What the user says the letters are. It is not questioned.
    presumed
        What the file's format or name implies. Without either, the letters decide.
    """

    def packed(entries: Iterator[Entry]) -> Iterator[Batch]:
        for number in itertools.count():
            titles, sequences = take_entries(entries, BATCH_BYTES, _BYTES_PER_RECORD)
            if number and not titles:
                return
            letters, offsets, seen = _pack(source, titles, sequences)
            del sequences  # a chromosome's text must not outlive its packing
            yield Batch(source, alphabet or DNA, titles, letters, offsets, seen, None, remarks)
            del letters

    batches = packed(iter(entries))
    return batches if alphabet else with_alphabet(batches, presumed)


def batch_of_reads(
    source: str,
    alphabet: Alphabet,
    titles: TextSpans,
    bases: TextSpans,
    qualities: TextSpans,
    raw: TextSpans,
) -> Batch:
    """Check and pack reads. Each letter has its quality, so none can be skipped as layout."""
    letters, offsets, occurs = pack_spans(bases.text, bases.starts, bases.lengths)
    seen, allowed = _characters(occurs), LETTERS - set(FRAMESHIFT_MARKS)
    if seen - allowed:
        raise _stray_character(source, titles, bases, allowed)
    return Batch(source, alphabet, titles, letters, offsets, seen, qualities, raw=raw)


def batch_of_rows(source: str, alphabet: Alphabet, titles: list[str], rows: Bytes) -> Batch:
    """Copy a matrix of letters that have been checked."""
    starts, lengths = np.arange(len(rows)) * rows.shape[1], np.full(len(rows), rows.shape[1])
    letters, offsets, occurs = pack_spans(rows.ravel(), starts, lengths)
    return Batch(source, alphabet, titles, letters, offsets, _characters(occurs))


def with_alphabet(batches: Iterator[Batch], presumed: Alphabet | None) -> Iterator[Batch]:
    """Settle a file's alphabet once, and stop if a later letter belies it."""
    held: deque[Batch] = deque()
    alphabet = presumed or _guess(batches, held)

    def settled(batch: Batch) -> Batch:
        if alphabet == DNA and (foreign := batch.seen & PROTEIN_ONLY):
            problem = (
                f"{locate_letter(batch, foreign)}, which is no nucleotide, yet the input looks "
                "like DNA. Use `alphabet='protein'`, or `alphabet='dna'` to treat such "
                "letters as missing."
            )
            raise InputError(problem, file=batch.source)
        return read_as(batch, alphabet)

    yield from map(settled, itertools.chain((held.popleft() for _ in range(len(held))), batches))


def _guess(batches: Iterator[Batch], held: deque[Batch]) -> Alphabet:
    """Read as many batches as a guess needs, leaving them in `held`."""
    evidence = LetterCounts()
    while evidence.telling < _ENOUGH_EVIDENCE and len(held) < _MOST_BATCHES_HELD:
        if (batch := next(batches, None)) is None:
            break
        held.append(batch)
        for start in range(0, len(batch.letters), _SAMPLE_BYTES):
            evidence = evidence.including(count_bytes(batch.letters[start : start + _SAMPLE_BYTES]))
            if evidence.telling >= _ENOUGH_EVIDENCE:
                break
    if evidence.could_be_either:
        raise InputError(
            "these few letters could be nucleotides with ambiguity codes, or amino acids. "
            "Use `alphabet='protein'` or `alphabet='dna'`.",
            file=held[0].source,
        )
    if evidence.alphabet == DNA and evidence.base_share < 0.9:
        doubt = (
            f"the letters are read as DNA, though {1 - evidence.base_share:.0%}"
            " of them are then ambiguity codes. If it is protein, use `alphabet='protein'`."
        )
        warn(doubt, file=held[0].source)
    return evidence.alphabet


def _pack(
    source: str, titles: list[str], sequences: list[str]
) -> tuple[Bytes, Ints, frozenset[str]]:
    """Return the letters without their layout, where each record's begin, and which occur."""
    allowed = LETTERS | _LAYOUT
    if not all(map(str.isascii, sequences)):
        sequences = ["".join(text.split()) for text in sequences]  # no-break spaces and their kin
        if not all(map(str.isascii, sequences)):
            raise _stray_character(source, titles, sequences, allowed)
    letters, offsets, occurs = pack(sequences, _KEEP)
    seen = _characters(occurs)
    if not seen.isdisjoint("oq") and any(map(_NO_SEQUENCE.fullmatch, sequences)):
        warn("records that say 'Sequence unavailable', or the like, have no letters.", file=source)
        return _pack(source, titles, ["" if _NO_SEQUENCE.fullmatch(x) else x for x in sequences])
    if seen - allowed:
        raise _stray_character(source, titles, sequences, allowed)
    if not seen.isdisjoint(string.digits):
        _refuse_numbers(source, titles, sequences, np.diff(offsets))
    return letters, offsets, seen - _LAYOUT


def _characters(occurs: Bytes) -> frozenset[str]:
    return frozenset(map(chr, np.flatnonzero(occurs).tolist()))


def _stray_character(
    source: str, titles: Sequence[str], sequences: Sequence[str], allowed: frozenset[str]
) -> InputError:
    title, text = next((t, s) for t, s in zip(titles, sequences, strict=True) if set(s) - allowed)
    index = min(map(text.index, set(text) - allowed))
    position = index - sum(text.count(character, 0, index) for character in _LAYOUT) + 1
    advice = _ADVICE.get(
        text[index], "A sequence may hold only letters, gaps (- . ~) and ? * # ! $."
    )
    found = f"'{ids_of([title])[0]}' has {text[index]!r} at position {position:,}."
    return InputError(f"{found} {advice}", file=source)


def _refuse_numbers(source: str, titles: list[str], sequences: list[str], lengths: Ints) -> None:
    """Digits are skipped as position numbers, which cannot be what a record is made of."""
    for title, text, letters in zip(titles, sequences, lengths.tolist(), strict=True):
        if letters < len(text) / 2 and sum(map(text.count, string.digits)) > 2 * letters:
            problem = (
                f"'{ids_of([title])[0]}' holds numbers where the letters of a sequence should be."
            )
            raise InputError(problem, file=source)
