"""Finding the regions of low complexity, and masking them."""

import copy
import dataclasses
import itertools
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar, Unpack

import numpy as np

from seqentropy._support.arrays import Bytes, Ints, group_by_size
from seqentropy._support.threads import thread_map
from seqentropy.alphabet import DNA, Alphabet, bytes_of
from seqentropy.complexity._spans import translate_spans
from seqentropy.complexity.methods import METHODS, Method
from seqentropy.errors import InputError, OptionError, require_choice, warn
from seqentropy.sequence.batch import BATCH_BYTES, Batch
from seqentropy.sequence.records import SequenceLike, as_batch
from seqentropy.sequence.regions import Spans

AnySequence = TypeVar("AnySequence", bound="SequenceLike")

LETTERS_AT_ONCE = 1 << 18
_REACHES_PER_PIECE = 8
_LOWER_CASE = np.frombuffer(bytes(range(256)).lower(), np.uint8)


class MaskOptions(TypedDict, total=False):
    method: str | None
    window: int | None
    k: int | None
    threshold: float | None
    extend: float | None
    threads: int | None


def low_complexity(
    sequence: SequenceLike, *, alphabet: str = "auto", **options: Unpack[MaskOptions]
) -> Ints:
    """Return the regions of low complexity as rows of start and end, 0-based and half-open.

    Regions that touch are merged. A run of N is not a region.

    Parameters
    ----------
    method
        "dust" (the default for DNA: `window` 64, `threshold` 20), "seg" (for protein: `window`
        12, `threshold` 2.2, `extend` 2.5) or "entropy" (for DNA: `window` 80, `k` 5,
        `threshold` 0.7).

    Examples
    --------
    >>> low_complexity("GATCCTGAAAAAAAAAAAACGTTAGC")
    array([[ 7, 19]])
    """
    regions = Masker(**options).regions(as_batch(sequence, alphabet))
    return np.column_stack([regions.start, regions.end])


def mask(
    sequence: AnySequence,
    *,
    hard: bool = False,
    alphabet: str = "auto",
    **options: Unpack[MaskOptions],
) -> AnySequence:
    """Return a copy, of the same type, with its `low_complexity` in lower case, or as N or X.

    Examples
    --------
    >>> mask("GATCCTGAAAAAAAAAAAACGTTAGC")
    'GATCCTGaaaaaaaaaaaaCGTTAGC'
    """
    batch = as_batch(sequence, alphabet)
    if not hard:
        warn_of_lower_case(batch)
    apply_mask(Masker(**options).regions(batch), hard=hard)
    return _like(sequence, batch.letters.tobytes())  # type: ignore[no-any-return]


def _like(original: Any, letters: bytes) -> Any:
    if isinstance(original, str):
        return letters.decode()
    if not hasattr(original, "seq"):
        return type(original)(letters)
    record = copy.deepcopy(original)
    record.seq = type(original.seq)(letters)
    record.letter_annotations = dict(original.letter_annotations)  # setting `seq` may clear them
    return record


def warn_of_lower_case(batch: Batch) -> bool:
    """Warn, and return true, if an older soft mask would be mixed with the new one."""
    if batch.seen.isdisjoint(string.ascii_lowercase):
        return False
    advice = "it stays, and cannot be told from the new mask. Use `hard=True` or `format='bed'`."
    warn(f"there is lower case already: {advice}", file=batch.source)
    return True


def apply_mask(regions: Spans, *, hard: bool) -> None:
    """Mask the batch's letters in place."""
    table = _LOWER_CASE
    if hard:
        table = np.arange(256, dtype=np.uint8)
        table[bytes_of(string.ascii_letters)] = ord(regions.batch.alphabet.unknown)
    translate_spans(
        regions.batch.letters, regions.offsets, regions.offsets + regions.lengths, table
    )


@dataclass(frozen=True)
class Masker:
    """A user's settings. Those left `None` are the method's, and the method is the alphabet's."""

    method: str | None = None
    window: int | None = None
    k: int | None = None
    threshold: float | None = None
    extend: float | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.method is not None:
            require_choice("method", self.method, METHODS)
            self.method_for(METHODS[self.method].alphabet)

    def name_for(self, alphabet: Alphabet) -> str:
        return self.method or ("dust" if alphabet == DNA else "seg")

    def method_for(self, alphabet: Alphabet, source: str = "") -> Method:
        name = self.name_for(alphabet)
        kind = METHODS[name]
        if kind.alphabet != alphabet:
            problem = (
                f"the {name} method is for {kind.alphabet.molecule}, but this reads as "
                f"{alphabet.molecule}. Leave out `method`, or set `alphabet`."
            )
            raise InputError(problem, file=source)
        settings = {x: getattr(self, x) for x in ("window", "k", "threshold", "extend")}
        given = {setting: value for setting, value in settings.items() if value is not None}
        if unused := given.keys() - {field.name for field in dataclasses.fields(kind)}:
            raise OptionError(f"The {name} method has no setting '{min(unused)}'. See `method`.")
        return kind(**given)

    def all_regions(self, batches: Iterable[Batch]) -> Iterator[Spans]:
        """Threads share out short records by the batch, and a chromosome by the piece."""
        for is_long, alike in itertools.groupby(
            batches, lambda x: len(x.letters) > 4 * BATCH_BYTES
        ):
            yield from thread_map(self.regions, alike, 1 if is_long else self.threads)

    def regions(self, batch: Batch) -> Spans:
        """Return the batch's regions in order."""
        if not len(batch.letters):
            return Spans.whole(batch)[:0]
        method = self.method_for(batch.alphabet, batch.source)
        pieces = list(_pieces(batch, method))
        threads = self.threads if len(pieces) > 1 else 1
        edges = np.concatenate(
            list(thread_map(lambda x: _edges(batch, method, *x), pieces, threads))
        )
        start, end = _split_at(_joined(edges), np.unique(batch.offsets)).reshape(-1, 2).T
        record = np.asarray(np.searchsorted(batch.offsets, start, "right") - 1)
        return Spans(batch, record, start - batch.offsets[record], end - batch.offsets[record])


def _joined(edges: Ints) -> Ints:
    """Of alternating starts and ends, drop the pairs where one region ends as the next starts.

    >>> _joined(np.array([2, 5, 5, 9]))
    array([2, 9])
    """
    meet = np.flatnonzero(edges[1:] == edges[:-1])
    return np.delete(edges, np.concatenate([meet, meet + 1]))


def _split_at(edges: Ints, borders: Ints) -> Ints:
    """Add an end and a start at each border inside a region.

    >>> _split_at(np.array([2, 9]), np.array([0, 5, 9]))
    array([2, 5, 5, 9])
    """
    follows_a_start = np.searchsorted(edges, borders) % 2 == 1
    inside = follows_a_start & ~np.isin(borders, edges)
    return np.sort(np.concatenate([edges, borders[inside].repeat(2)]))


def _pieces(batch: Batch, method: Method) -> Iterator[tuple[int, int]]:
    total = len(batch.letters)
    if method.reach is None:
        whole = group_by_size(batch.lengths, LETTERS_AT_ONCE)
        return ((batch.offsets[rows.start], batch.offsets[rows.stop]) for rows in whole)
    size = max(LETTERS_AT_ONCE, _REACHES_PER_PIECE * method.reach)
    return ((low, min(low + size, total)) for low in range(0, total, size))


def _edges(batch: Batch, method: Method, low: int, high: int) -> Ints:
    """Mark a piece with enough of its surroundings, and return where its regions start and end."""
    first = max(low - (method.reach or 0), 0)
    last = min(high + (method.reach or 0), len(batch.letters))
    inner = batch.offsets[
        np.searchsorted(batch.offsets, first) : np.searchsorted(batch.offsets, last)
    ]
    borders = np.concatenate([[first], inner, [last]]) - first
    marks: Bytes = np.zeros(last - first, np.uint8)
    method.mark(batch.letters[first:last], borders[:-1], np.diff(borders), marks)
    core = np.concatenate([[False], marks[low - first : high - first].view(bool), [False]])
    return low + np.flatnonzero(core[1:] != core[:-1])
