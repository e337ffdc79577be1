"""Reading any file as it is stored, for its entropy."""

from collections.abc import Iterator
from typing import Any

from seqentropy.io.streams import StrPath, as_text, open_raw, source_name

_PIECE = 1 << 20


def stream_text(path: StrPath, *, characters: bool = False) -> Iterator[Any]:
    """Yield a file of any size in pieces, with nothing decompressed and no line end changed.

    Parameters
    ----------
    path
        The file, or "-" for stdin.
    characters
        Decode the bytes.

    Returns
    -------
    Iterator
        Of `bytes`, or with `characters` of `str`.

    Examples
    --------
    >>> next(stream_text("data/balls.csv"))[:10]
    b'box,colour'
    """
    with open_raw(path) as content:
        stream = as_text(content, source_name(path), newline="").stream if characters else content
        while piece := stream.read(_PIECE):
            yield piece
