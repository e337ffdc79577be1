"""Reading the options that take either a file or a few words."""

from pathlib import Path

from seqentropy.errors import OptionError
from seqentropy.io.regions import regions_from
from seqentropy.io.sequences import read_sequences
from seqentropy.sequence.background import NAMED_BACKGROUNDS, Background, as_background
from seqentropy.sequence.regions import Regions


def regions_of(typed: tuple[str, ...]) -> Regions:
    return Regions(list(regions_from(typed)) if typed else None)


def background_of(typed: str | None, k: int, alphabet: str) -> Background | None:
    if typed is None:
        return None
    if typed.lower() in NAMED_BACKGROUNDS:
        return as_background(typed.lower(), k)
    if typed != "-" and (Path(typed).is_dir() or not Path(typed).exists()):
        raise OptionError(f"--background must be uniform, blosum62 or a file, not '{typed}'.")
    return as_background(read_sequences(typed, alphabet=alphabet), k)
