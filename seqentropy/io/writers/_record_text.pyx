import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy


def fasta_text(
    const uint8_t[::1] titles, const int64_t[::1] title_starts, const int64_t[::1] title_ends,
    const uint8_t[::1] letters, const int64_t[::1] offsets, Py_ssize_t width,
):
    lengths = np.diff(offsets)
    text, bounds = room_for(np.subtract(title_ends, title_starts) + 2 + lengths + (lengths + width - 1) // width)
    cdef uint8_t[::1] view = text
    cdef uint8_t* out
    cdef Py_ssize_t i, at
    with nogil:
        for i in range(title_starts.shape[0]):
            out = &view[0] if i == 0 else out
            out[0] = c">"
            out = put_line(out + 1, titles, title_starts[i], title_ends[i])
            at = offsets[i]
            while at < offsets[i + 1]:
                out = put_line(out, letters, at, min(at + width, offsets[i + 1]))
                at += width
    return text, bounds[: len(lengths)], bounds[1:]


def fastq_text(
    const uint8_t[::1] titles, const int64_t[::1] title_starts, const int64_t[::1] title_ends,
    const uint8_t[::1] letters, const int64_t[::1] offsets,
    const uint8_t[::1] qualities, const int64_t[::1] quality_starts, const int64_t[::1] quality_ends,
):
    lengths = np.diff(offsets)
    text, bounds = room_for(np.subtract(title_ends, title_starts) + lengths + np.subtract(quality_ends, quality_starts) + 6)
    cdef uint8_t[::1] view = text
    cdef uint8_t* out
    cdef Py_ssize_t i
    with nogil:
        for i in range(title_starts.shape[0]):
            out = &view[0] if i == 0 else out
            out[0] = c"@"
            out = put_line(out + 1, titles, title_starts[i], title_ends[i])
            out = put_line(out, letters, offsets[i], offsets[i + 1])
            out[0], out[1] = c"+", c"\n"
            out = put_line(out + 2, qualities, quality_starts[i], quality_ends[i])
    return text, bounds[: len(lengths)], bounds[1:]


cdef room_for(sizes):
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    return np.empty(bounds[len(sizes)], np.uint8), bounds


cdef inline uint8_t* put_line(uint8_t* out, const uint8_t[::1] text, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    if end > start:
        memcpy(out, &text[start], end - start)
    out[end - start] = c"\n"
    return out + end - start + 1


def copy_spans(
    const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] ends,
    uint8_t[::1] out, const int64_t[:] places,
):
    cdef Py_ssize_t i
    with nogil:
        for i in range(starts.shape[0]):
            memcpy(&out[places[i]], &text[starts[i]], ends[i] - starts[i])
