"""Tables as TSV, CSV or JSON lines."""

import functools
import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from seqentropy._support.arrays import is_missing
from seqentropy._support.numerals import format_number
from seqentropy._support.threads import peek, thread_map
from seqentropy.errors import InputError
from seqentropy.io.writers._delimited import format_rows
from seqentropy.results import Columns

_FEW_CELLS = 5_000
_ROWS_AT_ONCE = 1 << 15
_BREAKS = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"[-+]|[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\n\r]')


def encode_text(text: str) -> bytes:
    """Encode as UTF-8, with any stray bytes of the input as they came."""
    return text.encode(errors="surrogateescape")


def _tsv_text(text: str) -> bytes:
    return encode_text(text.translate(_BREAKS))


def _csv_text(text: str) -> bytes:
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = f"'{text}"
    return encode_text('"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text)


def _json_text(text: str) -> bytes:
    return json.dumps(text).encode()


class PlainText:
    """Which texts need no escaping, so that the kernel can copy them between two `quote`."""

    def __init__(self, without: str = "", not_first: str = "", quote: bytes = b"") -> None:
        self.anywhere = bytes(chr(x).isprintable() and chr(x) not in without for x in range(128))
        self.at_start = bytes(chr(x) not in not_first for x in range(128))
        self.quote = quote


@dataclass(frozen=True)
class _Dialect:
    escape: Callable[[str], bytes]
    plain: PlainText
    separator: bytes
    specials: tuple[bytes, bytes, bytes] = (b"NA", b"inf", b"-inf")

    def spell(self, item: object) -> bytes:
        return self.specials[0] if is_missing(item) else self.escape(str(item))

    def in_full(self, value: float) -> bytes:
        if math.isfinite(value):
            return format_number(value).encode()
        return self.specials[0 if math.isnan(value) else 1 if value > 0 else 2]


_DIALECTS = {
    "tsv": _Dialect(_tsv_text, PlainText(), b"\t"),
    "csv": _Dialect(_csv_text, PlainText('",;', not_first=" =+-@"), b","),
    # JSON has no number for infinity, and null would say "undefined".
    "jsonl": _Dialect(
        _json_text, PlainText('"\\', quote=b'"'), b", ", (b"null", b'"inf"', b'"-inf"')
    ),
}


def _write_results(
    format: str, results: Iterable[Any], stream: BinaryIO, threads: int | None
) -> None:
    """Write results, or mappings from name to column, under one header."""
    first, results = peek(iter(results))
    in_full = getattr(first, "exact_columns", ())
    del first
    blocks = (x.to_dict() if hasattr(x, "to_dict") else x for x in results)
    write_table(blocks, stream, format, in_full=in_full, threads=threads)


write_tsv = functools.partial(_write_results, "tsv")
write_csv = functools.partial(_write_results, "csv")
write_jsonl = functools.partial(_write_results, "jsonl")


def write_table(
    blocks: Iterable[Columns],
    stream: BinaryIO,
    table_format: str = "tsv",
    *,
    header: bool = True,
    in_full: Collection[str] = (),
    threads: int | None = None,
) -> None:
    """Write blocks of rows under one header.

    Parameters
    ----------
    in_full
        Columns in the user's own units, such as thresholds, which six digits could blur.
    """
    dialect = _DIALECTS[table_format]

    def pieces() -> Iterable[tuple[Columns, bool]]:
        names = None
        for block in blocks:
            first, names = names is None, names or list(block)
            columns = {name: _as_array(column) for name, column in block.items()}
            lengths = set(map(len, columns.values()))
            if list(columns) != names or len(lengths) != 1:
                raise InputError("A table needs the same columns throughout, all of one length.")
            for start in range(0, max(*lengths, first), _ROWS_AT_ONCE):
                yield {name: x[start : start + _ROWS_AT_ONCE] for name, x in columns.items()}, first
                first = False

    def formatted(piece: tuple[Columns, bool]) -> bytes:
        columns, first = piece
        names = list(map(dialect.spell, columns))
        befores = [b"", *[dialect.separator] * (len(names) - 1)]
        title, ending = dialect.separator.join(names) + b"\n" if first and header else b"", b"\n"
        if table_format == "jsonl":
            befores = [(x or b"{") + name + b": " for x, name in zip(befores, names, strict=True)]
            title, ending = b"", b"}\n"
        arrays = [x.astype(object) if name in in_full else x for name, x in columns.items()]
        spellers: list[Callable[[Any], bytes]] = [
            dialect.in_full if name in in_full else dialect.spell for name in columns
        ]
        rows = format_rows(arrays, befores, ending, dialect.specials, spellers, dialect.plain)
        return title + rows

    def is_small(piece: tuple[Columns, bool]) -> bool:
        return sum(map(len, piece[0].values())) < _FEW_CELLS

    for text in thread_map(formatted, pieces(), threads, is_small):
        stream.write(text)


def _as_array(column: Any) -> NDArray[Any]:
    """Return numbers as they are, and all else as objects."""
    array = np.asarray(column)
    return array if array.dtype.kind in "biufO" else np.asarray(column, dtype=object)
