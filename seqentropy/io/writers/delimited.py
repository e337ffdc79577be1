"""Tables as TSV, CSV or JSON lines."""

import functools
import json
import math
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, BinaryIO

from seqentropy._support.numerals import format_number
from seqentropy._support.threads import peek, thread_map
from seqentropy.io.writers._delimited import format_rows
from seqentropy.results import Columns

_ROWS_AT_ONCE = 1 << 15
_BREAKS = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_HARMLESS = re.compile(r"[-+]|[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\n\r]')


def encode_text(text: str) -> bytes:
    """Encode as UTF-8, with any stray bytes of the input as they came."""
    return text.encode(errors="surrogateescape")


def _tsv_text(text: str | None) -> bytes:
    if text is None:
        return b"NA"
    return (text if text.isprintable() else text.translate(_BREAKS)).encode(
        "utf-8", "surrogateescape"
    )


def _csv_text(text: str | None) -> bytes:
    if text is None:
        return b"NA"
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = f"'{text}"
    return encode_text('"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text)


def _json_text(text: str | None) -> bytes:
    return json.dumps(text).encode()


@dataclass(frozen=True)
class _Dialect:
    spell: Callable[[str | None], bytes]
    separator: bytes
    specials: tuple[bytes, bytes, bytes] = (b"NA", b"inf", b"-inf")

    def in_full(self, value: float) -> bytes:
        return self.specials[0] if math.isnan(value) else format_number(value).encode()


_DIALECTS = {
    "tsv": _Dialect(_tsv_text, b"\t"),
    "csv": _Dialect(_csv_text, b","),
    # JSON has no number for infinity, and null would say "undefined".
    "jsonl": _Dialect(_json_text, b", ", (b"null", b'"inf"', b'"-inf"')),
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
        first = True
        for block in blocks:
            rows = len(next(iter(block.values())))
            for start in range(0, max(rows, first), _ROWS_AT_ONCE):
                yield {name: x[start : start + _ROWS_AT_ONCE] for name, x in block.items()}, first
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
        return title + format_rows(arrays, befores, ending, dialect.specials, spellers)

    for text in thread_map(formatted, pieces(), threads):
        stream.write(text)
