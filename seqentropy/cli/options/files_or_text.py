"""Reading the options that take either a file or a few words."""

import os
from collections.abc import Iterator
from pathlib import Path

import seqentropy as se
from seqentropy.errors import OptionError
from seqentropy.sequence.background import NAMED_BACKGROUNDS


def read_region_option(typed: tuple[str, ...]) -> "list[str | se.Region] | None":
    """Pass on regions as they were typed, with each BED or VCF file replaced by its own."""

    def regions() -> "Iterator[str | se.Region]":
        for text in typed:
            # These two say no to a text that is too long for a name, where Path's would raise.
            is_file = text == "-" or (os.path.exists(text) and not os.path.isdir(text))  # noqa: PTH110, PTH112
            yield from se.read_regions(text) if is_file else [text]

    return list(regions()) if typed else None


def read_background_option(typed: str | None, alphabet: str) -> "str | se.RecordStream | None":
    """Return what `background=` takes: one of its names, or a file's records."""
    if typed is None or typed.lower() in NAMED_BACKGROUNDS:
        return typed and typed.lower()
    if typed != "-" and (Path(typed).is_dir() or not Path(typed).exists()):
        raise OptionError(f"--background must be uniform, blosum62 or a file, not '{typed}'.")
    return se.read_sequences(typed, alphabet=alphabet)
