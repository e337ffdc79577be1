from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from seqentropy.io.writers.delimited import PlainText

def format_rows(
    arrays: list[NDArray[Any]],
    befores: list[bytes],
    ending: bytes,
    specials: tuple[bytes, bytes, bytes],
    spellers: list[Callable[[Any], bytes]],
    plain: PlainText,
) -> bytes:
    """Write columns row by row, each cell after its column's `before`.

    `specials` stand for NaN, infinity and minus infinity. The items of a column of objects are
    written by its speller, unless they are `plain`.
    """
