import numpy as np

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.stdint cimport int64_t, uint8_t


def pack(list texts, const uint8_t[::1] keep):
    cdef Py_ssize_t i, j, size, count = len(texts), total = 0, kept = 0
    cdef size_t[::1] addresses = np.empty(count, np.uintp)
    cdef Py_ssize_t[::1] sizes = np.empty(count, np.intp)
    for i in range(count):
        addresses[i] = <size_t>PyUnicode_AsUTF8AndSize(texts[i], &size)
        sizes[i] = size
        total += size

    letters, offsets, seen = np.empty(total + 1, np.uint8), np.zeros(count + 1, np.int64), np.zeros(256, np.uint8)
    cdef uint8_t[::1] letter_view = letters, seen_view = seen
    cdef int64_t[::1] ends = offsets[1:]
    with nogil:
        for i in range(count):
            kept += copy_kept(<const uint8_t*>addresses[i], sizes[i], &keep[0], &letter_view[kept], &seen_view[0])
            ends[i] = kept
    return letters[:kept], offsets, seen


cdef inline Py_ssize_t copy_kept(
    const uint8_t* text, Py_ssize_t size, const uint8_t* keep, uint8_t* out, uint8_t* seen
) noexcept nogil:
    cdef Py_ssize_t i, kept = 0
    cdef uint8_t byte
    for i in range(size):
        byte = text[i]
        seen[byte] = 1
        out[kept] = byte  # the next byte overwrites it unless it is kept, which saves a branch
        kept += keep[byte]
    return kept
