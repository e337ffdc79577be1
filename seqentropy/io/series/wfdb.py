"""Reading PhysioNet's WFDB records, through the wfdb package: signals, and intervals of beats."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from seqentropy._support.arrays import Floats
from seqentropy.errors import InputError, plural, quoted_list
from seqentropy.io.series.channels import ReadingOptions, chosen_series, distinct_names
from seqentropy.io.streams import StrPath, source_name
from seqentropy.series.inputs import TimeSeries, named_series

_BEAT_LABELS = frozenset("NLRaVFJASEj/QB?!enfr")
_BITS_PER_SAMPLE = {
    "8": 8,
    "80": 8,
    "212": 12,
    "16": 16,
    "61": 16,
    "160": 16,
    "24": 24,
    "32": 32,
    "310": 32 / 3,
    "311": 32 / 3,
}
"""The other formats are compressed, and their decoder notices damage."""


def wfdb_series(path: StrPath, options: ReadingOptions) -> Iterator[TimeSeries]:
    source = source_name(path)
    Path(path).stat()
    if Path(path).suffix != ".hea":
        raise InputError("a WFDB header must be uncompressed, and end in .hea in lower case.")
    try:
        with _without_deprecations():
            import wfdb
    except ImportError:
        raise InputError(
            "WFDB records need the extra wfdb. Install it with: pip install 'seqentropy[wfdb]'"
        ) from None
    record = Path(path).absolute().with_suffix("")
    # wfdb opens files through fsspec, to which a relative path or '::' could mean a remote one.
    if "::" in f"{record}.{options.beats}":
        raise InputError("the path of a WFDB record cannot hold '::'. Rename it.")
    if options.beats:
        options.warn_of_unused(["beats"], "the intervals of `beats`", source)
        intervals = _normal_intervals(wfdb, record, options.beats.lstrip("."))
        yield named_series(intervals, record.name, source)
        return
    options.warn_of_unused(["column", "ignore"], "a WFDB record", source)
    with _parser_errors():
        header = wfdb.rdheader(str(record), rd_segments=True)
        has_segments = hasattr(header, "segments")
        labels = (header.get_sig_name() if has_segments else header.sig_name) or []
        for segment in filter(None, header.segments) if has_segments else [header]:
            _check_signal_files(segment, record.parent)
    if not (names := distinct_names(labels)):
        raise InputError("this record has no signals. For its annotations, use `beats='EXT'`.")

    def load(name: str) -> TimeSeries:
        with _parser_errors():
            read = wfdb.rdrecord(str(record), channels=[names.index(name)], smooth_frames=False)
        rate = float(read.fs * read.samps_per_frame[0])
        return named_series(np.asarray(read.e_p_signal[0], np.float64), name, source, rate=rate)

    yield from chosen_series(names, names, load, options, source, "channel")


def _normal_intervals(wfdb: Any, record: Path, suffix: str) -> Floats:
    """Return the seconds from each normal beat to the next beat, where that is normal too."""
    file = record.parent / f"{record.name}.{suffix}"
    if not file.is_file():
        others = sorted(x.suffix[1:] for x in record.parent.iterdir() if x.stem == record.name)
        raise InputError(
            f"there is no '{file.name}' beside it for `beats`. "
            f"The record's files end in {quoted_list(others)}."
        )
    if not file.read_bytes().endswith(b"\0\0"):
        raise InputError(f"'{file.name}' is truncated, or is no annotation file.")
    with _parser_errors():
        marks = wfdb.rdann(str(record), suffix)
    if not marks.fs:
        raise InputError(f"neither it nor '{file.name}' gives a sampling rate.")
    is_beat = np.array([label in _BEAT_LABELS for label in marks.symbol], bool)
    is_normal = np.array([label == "N" for label in marks.symbol], bool)[is_beat]
    intervals = np.diff(marks.sample[is_beat])[is_normal[:-1] & is_normal[1:]]
    if not len(intervals):
        raise InputError(f"'{file.name}' marks no two normal beats (N) in a row.")
    if (repeated := int((intervals <= 0).sum())) and np.ptp(marks.chan[is_beat]):
        raise InputError(
            f"'{file.name}' marks {plural(repeated, 'beat')} on more than one lead, so its "
            "intervals would be wrong. Give annotations with one mark for each beat."
        )
    return np.asarray(intervals / marks.fs)


def _check_signal_files(header: Any, folder: Path) -> None:
    """Refuse a signal file that is shorter than its header says, which wfdb may fill up."""
    if not (header.n_sig and header.sig_len):
        return
    bits: Counter[tuple[str, int]] = Counter()
    signals = zip(
        header.file_name, header.byte_offset, header.fmt, header.samps_per_frame, strict=True
    )
    for name, offset, format, samples in signals:
        bits[name, offset or 0] += _BITS_PER_SAMPLE.get(format, 0) * (samples or 1) * header.sig_len
    for (name, offset), needed in bits.items():
        if name == "~":  # a signal with no samples
            continue
        if not (folder / name).is_file():
            raise InputError(
                f"its signal file '{name}' is not beside it. "
                "For the intervals in an annotation file, use `beats='EXT'`."
            )
        size, expected = (folder / name).stat().st_size, offset + math.ceil(round(needed) / 8)
        if size < expected:
            raise InputError(
                f"'{name}' is truncated: it has {size:,} bytes of {expected:,}. Copy it again."
            )


def _without_deprecations() -> AbstractContextManager[None]:
    """wfdb uses what pandas deprecates, which our users can do nothing about."""
    return warnings.catch_warnings(action="ignore", category=DeprecationWarning)


@contextmanager
def _parser_errors() -> Iterator[None]:
    try:
        with _without_deprecations():
            yield
    except (InputError, OSError, MemoryError):
        raise
    except Exception as error:  # wfdb raises plain Exception too
        raise InputError(f"this WFDB record is damaged ({error}).") from None
