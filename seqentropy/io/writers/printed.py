"""Results that are written as they print."""

from collections.abc import Iterable
from typing import BinaryIO

from seqentropy.io.writers.delimited import encode_text


def write_text(results: Iterable[object], stream: BinaryIO, threads: int | None) -> None:
    for result in results:
        stream.write(encode_text(f"{result}\n"))
