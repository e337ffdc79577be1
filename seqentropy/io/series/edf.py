"""Reading the channels of EDF and BDF recordings, through edfio."""

import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from seqentropy._support.arrays import Bytes
from seqentropy.errors import InputError, warn
from seqentropy.io.series.columns import ReadingOptions, chosen_series, distinct_names
from seqentropy.io.streams import StrPath, source_name
from seqentropy.series.inputs import TimeSeries, named_series

_BLOCK = 256
"""The header has this many bytes for the file, and as many again for each channel."""
_CHANNEL_FIELDS = (16, 80, 8, 8, 8, 8, 8, 80, 8, 32)
"""The width of each field. The header gives one field for every channel, and then the next."""
_LABEL, _SAMPLES = 0, 8


def is_edf(head: bytes) -> bool:
    return bool(re.match(rb"\xffBIOSEMI|0 {7}[^\r\n]{160}\d\d\D\d\d\D[^\r\n]{82}", head))


def edf_series(
    path: StrPath, content: io.BufferedReader, options: ReadingOptions
) -> Iterator[TimeSeries]:
    source = source_name(path)
    options.warn_unless_among(["column", "ignore"], "an EDF or BDF file", source)
    with _parser_errors(source):
        recording = _Recording(_file_bytes(path, content))
        is_annotation = [label[1:] == "DF Annotations" for label in recording.labels]
        has_times = recording.may_have_gaps and any(is_annotation)
        if has_times and not recording.read_channel(is_annotation.index(True)).is_continuous:
            raise InputError(
                "this recording has gaps, and measuring across them would join samples that "
                "are not neighbours. Export each continuous part as a file of its own."
            )
    channels = [index for index, skipped in enumerate(is_annotation) if not skipped]
    names = distinct_names([recording.labels[index] for index in channels])

    def load(name: str) -> TimeSeries:
        with _parser_errors(source):
            [signal] = recording.read_channel(channels[names.index(name)]).signals
            values = np.require(signal.data, requirements="W")
        return named_series(values, name, source, rate=signal.sampling_frequency)

    return chosen_series(names, names, load, options, source, "channel")


def _file_bytes(path: StrPath, content: io.BufferedReader) -> Bytes:
    """Map a plain file, so that only the chosen channels are ever copied into memory."""
    if str(path) != "-" and not str(path).startswith("/dev/") and Path(path).is_file():
        mapped = np.memmap(os.fspath(path), np.uint8, mode="r")
        if is_edf(mapped[:_BLOCK].tobytes()):
            return np.asarray(mapped)
    return np.frombuffer(content.read(), np.uint8)


class _Recording:
    """Hands edfio one channel at a time, since it would decode a whole BDF file at once."""

    def __init__(self, data: Bytes) -> None:
        self._header = data[:_BLOCK].tobytes()
        self._is_bdf = self._header.startswith(b"\xff")
        self.may_have_gaps = self._header[193:197] == b"DF+D"
        stated, channels = int(self._header[236:244]), int(self._header[252:256])
        if len(data) < _BLOCK * (1 + channels):
            raise InputError("the file is truncated inside its header. Copy it again.")
        ends = _BLOCK + channels * np.cumsum([0, *_CHANNEL_FIELDS])
        self._fields = [x.reshape(channels, -1) for x in np.split(data, ends)[1:-1]]
        self.labels = [x.tobytes().decode("latin-1").strip() for x in self._fields[_LABEL]]
        samples = [int(x.tobytes()) for x in self._fields[_SAMPLES]]
        self._offsets = np.cumsum([0, *samples]) * (3 if self._is_bdf else 2)
        records, rest = divmod(len(data) - int(ends[-1]), int(self._offsets[-1]))
        # A recorder that does not yet know the number of records writes -1.
        if not records or (rest if stated == -1 else records != stated):
            promise = "" if stated == -1 else f", but its header says {stated:,}"
            raise InputError(
                f"the file is truncated or damaged: it holds {records:,} whole data "
                f"records{promise}. Copy or export it again."
            )
        self._records = data[ends[-1] : len(data) - rest].reshape(records, -1)

    def read_channel(self, index: int) -> Any:
        import edfio

        header = bytearray(self._header)
        header[184:192] = b"%-8d" % (2 * _BLOCK)
        header[236:244], header[252:256] = b"%-8d" % len(self._records), b"1   "
        samples = self._records[:, self._offsets[index] : self._offsets[index + 1]]
        parts = [header, *(field[index].tobytes() for field in self._fields), samples.tobytes()]
        read = edfio.read_bdf if self._is_bdf else edfio.read_edf
        return read(b"".join(parts), header_encoding="latin-1")


@contextmanager
def _parser_errors(source: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(record=True, action="always") as doubts:
            yield
    except InputError:
        raise
    except (ValueError, ArithmeticError, UnboundLocalError) as error:
        raise InputError(f"this EDF or BDF file is damaged ({error}).") from None
    for doubt in doubts:
        warn(str(doubt.message), file=source)
