"""Opening an input: from a path to its bytes, decompressed, and from those to text."""

import io
import math
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, BinaryIO, TextIO

from seqentropy._support import progress
from seqentropy.errors import InputError
from seqentropy.io.formats import first_uncommented, refuse_binary_format

StrPath = str | os.PathLike[str]
"""A file's path, or "-" for the standard stream."""

COMPRESSIONS = {".gz": "gz", ".bgz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}

_HEAD_BYTES = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PZSTD_START = b"\x50\x2a\x4d\x18"
_BAM = b"BAM\x01"
_BGZF_START = b"\x1f\x8b\x08\x04"
_BGZF_FIELD = b"BC\x02\x00"
_BGZF_END = b"BC\x02\x00\x1b\x00\x03\x00" + bytes(8)


def source_name(path: StrPath) -> str:
    return "stdin" if str(path) == "-" else str(path)


def uncompressed_name(path: StrPath) -> PurePath:
    """Return a file's name without its folder or a suffix of compression.

    >>> uncompressed_name("runs/liver.fq.gz").name
    'liver.fq'
    """
    name = PurePath(PurePath(source_name(path)).name)
    return name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name


def suffix_of(path: StrPath) -> str:
    return uncompressed_name(path).suffix.lower()


@dataclass(frozen=True)
class Text:
    """An open file, with a look ahead at its beginning."""

    source: str
    head: str
    stream: TextIO

    @property
    def suffix(self) -> str:
        return suffix_of(self.source)


@contextmanager
def decoding(source: str) -> Iterator[None]:
    """Name the file whose text breaks off inside a character, as UTF-16 can."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(
            f"its text is truncated or damaged ({error.reason}).", file=source
        ) from None


@contextmanager
def open_raw(path: StrPath) -> Iterator[io.BufferedReader]:
    """Open a file's bytes as they are stored, reporting progress through them."""
    piped = str(path) == "-"
    with io.FileIO(sys.stdin.fileno() if piped else os.fspath(path), closefd=not piped) as file:
        size = os.fstat(file.fileno()).st_size or None
        source = source_name(path)
        with progress.task(PurePath(source).name, size, "B") as advance, decoding(source):
            yield io.BufferedReader(_Watched(file, advance), _HEAD_BYTES)


@contextmanager
def open_bytes(
    path: StrPath, head_bytes: int = _HEAD_BYTES, *, keep_bam: bool = False
) -> Iterator[io.BufferedReader]:
    """Open a file, decompressing it if its content calls for that. `peek` gives its head.

    With `keep_bam`, BAM stays compressed: htslib is quicker to inflate it than to wait for us.
    """
    from xopen import xopen

    with open_raw(path) as raw:
        head = raw.peek()
        is_bgzf = head.startswith(_BGZF_START) and head[12:16] == _BGZF_FIELD
        # pzstd begins with a frame that holds no data, which xopen does not know for zstd.
        compression = "zst" if head.startswith(_PZSTD_START) else None
        is_kept = keep_bam and is_bam(head)
        with raw if is_kept else xopen(raw, "rb", threads=0, format=compression) as content:
            checked = _Checked(content, source_name(path), raw.raw if is_bgzf else None)
            yield io.BufferedReader(checked, head_bytes)


def is_bam(head: bytes) -> bool:
    """Recognise BAM as it is stored, in blocks of BGZF."""
    try:
        return head.startswith(_BGZF_START) and zlib.decompressobj(31).decompress(head, 4) == _BAM
    except zlib.error:
        return False


@contextmanager
def open_text(path: StrPath) -> Iterator[Text]:
    with open_bytes(path) as content:
        yield as_text(content, source_name(path))


def as_text(content: io.BufferedReader, source: str, newline: str | None = None) -> Text:
    """Decode bytes. One that does not fit the encoding is carried along, and written back."""
    from charset_normalizer import from_bytes

    head = content.peek()
    refuse_binary_format(head, source)
    if is_cut := len(head) >= _HEAD_BYTES:
        # After two ASCII bytes, at an even offset, no encoding is inside a character.
        ends = range(len(head) // 2 * 2, 0, -2)
        head = head[: next((end for end in ends if head[end - 2 : end].isascii()), None)]
    # Sequences and numbers are in no language, so the first encoding that fits is the best.
    matches = from_bytes(
        head,
        steps=1,
        chunk_size=64,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or str(match).count("\0") > 1 + len(head) // 100:
        problem = (
            "this is binary data, or text that is truncated or damaged. Save it as UTF-8 text."
        )
        raise InputError(problem, file=source)
    encoding = "utf-8-sig" if match.encoding == "utf_8" and match.bom else match.encoding
    beginning = io.TextIOWrapper(io.BytesIO(head[:_HEAD_BYTES]), encoding, "replace").read()
    # The last line is broken off, and is kept only where nothing else shows the format.
    if is_cut and first_uncommented(beginning.split("\n")[:-1]):
        beginning = beginning[: beginning.rfind("\n") + 1]
    return Text(source, beginning, io.TextIOWrapper(content, encoding, "surrogateescape", newline))


class _Watched(io.RawIOBase):
    """Fills every read, as a pipe does not, so that one look ahead sees a whole head."""

    def __init__(self, file: io.FileIO, advance: progress.Advance) -> None:
        self._file, self._advance, self._ended = file, advance, False
        self.tail = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        view, filled = memoryview(buffer), 0
        while filled < len(view) and not self._ended:
            size = self._file.readinto(view[filled:]) or 0
            filled, self._ended = filled + size, not size
        self.tail = (self.tail + view[:filled][-len(_BGZF_END) :])[-len(_BGZF_END) :]
        self._advance(filled)
        return filled


class _Checked(io.RawIOBase):
    """Turns whatever a decompressor raises into one message."""

    def __init__(self, content: BinaryIO, source: str, bgzf: Any) -> None:
        self._content, self._source, self._bgzf = content, source, bgzf

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._content.readinto(buffer)  # type: ignore[attr-defined]
            if not size and self._bgzf and self._bgzf.tail != _BGZF_END:
                raise EOFError("the BGZF end marker is missing")
        except Exception as error:
            if getattr(error, "errno", None) or isinstance(error, MemoryError):
                raise
            raise InputError(
                f"the compressed data is truncated or damaged ({error}). "
                "Copy or download the file again.",
                file=self._source,
            ) from None
        return size
