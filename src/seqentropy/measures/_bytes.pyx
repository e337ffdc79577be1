import numpy as np

from libc.stdint cimport int64_t, uint8_t


def count_bytes(const uint8_t[::1] data):
    # Four tables, so that a run of one byte does not wait on a single counter.
    tables = np.zeros((4, 256), np.int64)
    cdef int64_t[:, ::1] counts = tables
    cdef Py_ssize_t i, lane, size = data.shape[0]
    with nogil:
        for i in range(size // 4):
            for lane in range(4):
                counts[lane, data[4 * i + lane]] += 1
        for i in range(size - size % 4, size):
            counts[0, data[i]] += 1
    return tables.sum(axis=0)
