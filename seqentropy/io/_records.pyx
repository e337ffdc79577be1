import numpy as np

from cpython.unicode cimport PyUnicode_FindChar
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy


def split_fasta(str block):
    cdef Py_ssize_t title_end, size = len(block), mark = next_header(block, 0)
    cdef list records = []
    before = block[:mark]
    while mark < size:
        title_end = PyUnicode_FindChar(block, "\n", mark, size, 1)
        if title_end < 0:
            title_end = size
        title, mark = block[mark + 1 : title_end], next_header(block, title_end)
        records.append((title, block[title_end:mark]))
    return before, records


cdef Py_ssize_t next_header(str block, Py_ssize_t start) except -1:
    cdef Py_ssize_t mark = PyUnicode_FindChar(block, ">", start, len(block), 1)
    while mark > 0 and block[mark - 1] != "\n":
        mark = PyUnicode_FindChar(block, ">", mark + 1, len(block), 1)
    return len(block) if mark < 0 else mark


def scan_fastq(const uint8_t[::1] text):
    # A record takes at least six bytes, so this is room for all.
    found = np.empty((4, text.shape[0] // 6 + 1), np.int64)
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
            lines[0] = lines[4]
            count += 1
    return found[:, :count].copy(), lines[0] - origin, damaged


cdef inline Py_ssize_t trimmed(const uint8_t* start, const uint8_t* end) noexcept nogil:
    while end > start and (end - 1)[0] <= c" ":
        end -= 1
    return end - start


def copy_spans(
    const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] ends,
    uint8_t[::1] out, const int64_t[::1] places,
):
    cdef Py_ssize_t i
    with nogil:
        for i in range(starts.shape[0]):
            memcpy(&out[places[i]], &text[starts[i]], ends[i] - starts[i])


def wrapped(bytes letters, Py_ssize_t width):
    cdef Py_ssize_t size = len(letters), line, start
    text = bytearray(size + (size + width - 1) // width)
    cdef char* out = text
    cdef const char* source = letters
    start = 0
    while start < size:
        line = min(width, size - start)
        memcpy(out, source + start, line)
        out[line] = c"\n"
        out, start = out + line + 1, start + line
    return text
