from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy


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
