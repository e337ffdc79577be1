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
from seqentropy.io.series.channels import ReadingOptions, chosen_series, distinct_names
from seqentropy.io.streams import StrPath, source_name, suffix_of
from seqentropy.series.inputs import TimeSeries, named_series

_BLOCK = 256
"""The header has this many bytes for the file, and as many again for each channel."""
_CHANNEL_FIELDS = (16, 80, 8, 8, 8, 8, 8, 80, 8, 32)
"""The width of each field. The header gives one field for every channel, and then the next."""
_LABEL, _PHYSICAL_RANGE, _SAMPLES = 0, slice(3, 5), 8
_BDF = b"\xffBIOSEMI"


def is_edf(path: StrPath, head: bytes) -> bool:
    """A table could begin as EDF does, so a date in the header, or the suffix, must agree."""
    has_date = re.match(rb"[^\r\n]{168}\d\d\D\d\d\D[^\r\n]{82}", head)
    is_named = suffix_of(path) in (".edf", ".rec")
    return head.startswith(_BDF) or bool(re.match(rb"0[ \0]{7}", head) and (has_date or is_named))


def edf_series(
    path: StrPath, content: io.BufferedReader, options: ReadingOptions
) -> Iterator[TimeSeries]:
    source = source_name(path)
    options.warn_of_unused(["column", "ignore"], "an EDF or BDF file", source)
    with _parser_errors(source):
        recording = _Recording(_file_bytes(path, content))
        if recording.has_gaps():
            raise InputError(
                "this recording has gaps, and measuring across them would join samples that "
                "are not neighbours. Export each continuous part as a file of its own."
            )
    names = distinct_names([recording.labels[index] for index in recording.channels])

    def load(name: str) -> TimeSeries:
        with _parser_errors(source):
            signal = recording.read_channel(recording.channels[names.index(name)])
            values = np.require(signal.data, requirements="W")
        try:
            _ = signal.physical_range, signal.digital_range
        except ValueError:  # edfio then gives the stored integers, and does not say so
            warn(f"'{name}' has no readable range in the header, so it has no units.", file=source)
        return named_series(values, name, source, rate=signal.sampling_frequency)

    return chosen_series(names, names, load, options, source, "channel")


def _file_bytes(path: StrPath, content: io.BufferedReader) -> Bytes:
    """Map a plain file, so that only the chosen channels are ever copied into memory."""
    if str(path) != "-" and not str(path).startswith("/dev/") and Path(path).is_file():
        mapped = np.memmap(os.fspath(path), np.uint8, mode="r")
        if is_edf(path, mapped[:_BLOCK].tobytes()):
            return np.asarray(mapped)
    return np.frombuffer(content.read(), np.uint8)


class _Recording:
    """Hands edfio one channel at a time, since it would decode a whole BDF file at once."""

    def __init__(self, data: Bytes) -> None:
        # Some recorders pad the header's fields with zero bytes, or write decimal commas.
        self._header = data[:_BLOCK].tobytes().replace(b"\0", b" ").replace(b",", b".")
        self._is_bdf = self._header.startswith(_BDF)
        if len(data) < _BLOCK or len(data) < _BLOCK * (1 + int(self._header[252:256])):
            raise InputError("the file is truncated inside its header. Copy it again.")
        stated, count = int(self._header[236:244]), int(self._header[252:256])
        ends = _BLOCK + count * np.cumsum([0, *_CHANNEL_FIELDS])
        self._fields = [
            np.where(x, x, ord(" ")).reshape(count, width)
            for x, width in zip(np.split(data, ends)[1:-1], _CHANNEL_FIELDS, strict=True)
        ]
        for field in self._fields[_PHYSICAL_RANGE]:
            field[field == ord(",")] = ord(".")
        self.labels = [x.tobytes().decode("latin-1").strip() for x in self._fields[_LABEL]]
        self.channels = [i for i, label in enumerate(self.labels) if label[1:] != "DF Annotations"]
        if not self.channels:
            raise InputError("this file holds no signals, only annotations such as sleep stages.")
        self._seconds = float(self._header[244:252])
        if not self._seconds > 0:
            raise InputError(f"the header is damaged: its data records last {self._seconds:g} s.")
        self._samples = np.array([int(x.tobytes()) for x in self._fields[_SAMPLES]])
        self._offsets = np.cumsum([0, *self._samples]) * (3 if self._is_bdf else 2)
        records, rest = divmod(len(data) - int(ends[-1]), int(self._offsets[-1]))
        # A recorder that does not yet know the number of records writes -1.
        if not records or (rest if stated == -1 else records != stated):
            promise = "" if stated == -1 else f", but its header says {stated:,}"
            raise InputError(
                f"the file is truncated or damaged: it holds {records:,} whole data "
                f"records{promise}. Copy or export it again."
            )
        self._records = data[ends[-1] : len(data) - rest].reshape(records, -1)

    def has_gaps(self) -> bool:
        """Say whether a data record starts half a sample or more from where the last one ended.

        edfio's `is_continuous` wants exact times, and so takes their rounding for gaps.
        """
        annotations = [i for i in range(len(self.labels)) if i not in self.channels]
        if self._header[193:197] != b"DF+D" or not annotations:
            return False
        starts = [float(x.tobytes().partition(b"\x14")[0]) for x in self._bytes_of(annotations[0])]
        sample = self._seconds / self._samples[self.channels].max()
        return bool((np.abs(np.diff(starts) - self._seconds) >= sample / 2).any())

    def read_channel(self, index: int) -> Any:
        import edfio

        header = bytearray(self._header)
        header[184:192] = b"%-8d" % (2 * _BLOCK)
        header[236:244], header[252:256] = b"%-8d" % len(self._records), b"1   "
        fields = (field[index].tobytes() for field in self._fields)
        read = edfio.read_bdf if self._is_bdf else edfio.read_edf
        alone = b"".join([header, *fields, self._bytes_of(index).tobytes()])
        return read(alone, header_encoding="latin-1").signals[0]

    def _bytes_of(self, index: int) -> Bytes:
        return self._records[:, self._offsets[index] : self._offsets[index + 1]]


@contextmanager
def _parser_errors(source: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(record=True, action="always") as doubts:
            yield
    except InputError:
        raise
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"this EDF or BDF file is damaged ({error}).") from None
    for doubt in doubts:
        warn(str(doubt.message), file=source)
