import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr


def scan_fastq(const uint8_t[::1] text):
    # A record takes at least six bytes, so this is room for all.
    found = np.empty((6, text.shape[0] // 6 + 1), np.int64)
    cdef int64_t[:, ::1] out = found
    cdef const uint8_t* origin = &text[0]
    cdef const uint8_t* end = origin + text.shape[0]
    cdef const uint8_t* lines[5]
    cdef const uint8_t* line_break = origin
    cdef Py_ssize_t line, length, count = 0
    cdef bint damaged = False
    lines[0] = origin
    with nogil:
        while True:
            while lines[0] < end and lines[0][0] <= c" ":
                lines[0] += 1
            for line in range(4):
                line_break = <const uint8_t*>memchr(lines[line], c"\n", end - lines[line])
                if not line_break:
                    break
                lines[line + 1] = line_break + 1
            if not line_break:
                break
            length = trimmed(lines[1], lines[2])
            damaged = lines[0][0] != c"@" or lines[2][0] != c"+" or length != trimmed(lines[3], lines[4])
            if damaged:
                break
            out[0, count], out[1, count] = lines[0] - origin, lines[4] - origin
            out[2, count], out[3, count] = lines[1] - origin, length
            out[4, count], out[5, count] = trimmed(lines[0] + 1, lines[1]), lines[3] - origin
            lines[0] = lines[4]
            count += 1
    return found[:, :count].copy(), lines[0] - origin, damaged


cdef inline Py_ssize_t trimmed(const uint8_t* start, const uint8_t* end) noexcept nogil:
    while end > start and (end - 1)[0] <= c" ":
        end -= 1
    return end - start
