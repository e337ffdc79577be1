"""Figures as PNG, SVG or PDF."""

import functools
import io
from collections.abc import Iterable
from typing import Any, BinaryIO

from seqentropy.errors import InputError


def _write_figure(
    format: str, figures: Iterable[Any], stream: BinaryIO, threads: int | None
) -> None:
    figure, *others = figures
    if others:
        raise InputError("A file holds one figure, but there are several.")
    # PDF is written with seeks, which a pipe does not allow.
    figure.savefig(picture := io.BytesIO(), format=format)
    stream.write(picture.getvalue())


write_png = functools.partial(_write_figure, "png")
write_svg = functools.partial(_write_figure, "svg")
write_pdf = functools.partial(_write_figure, "pdf")
