import numpy as np

from libc.stdint cimport int64_t, uint8_t, uint64_t

from seqentropy._support._vector cimport byte_of, eight_bytes


def count_bytes(const uint8_t[::1] data):
    # Eight tables, so that a run of one byte does not wait on a single counter.
    tables = np.zeros((8, 256), np.int64)
    cdef int64_t[:, ::1] view = tables
    cdef int64_t* counts = &view[0, 0]
    cdef Py_ssize_t i, size = data.shape[0]
    cdef uint64_t eight
    cdef int lane
    with nogil:
        for i in range(size // 8):
            eight = eight_bytes(&data[8 * i])
            for lane in range(8):
                counts[256 * lane + byte_of(eight, lane)] += 1
        for i in range(size - size % 8, size):
            counts[data[i]] += 1
    return tables.sum(axis=0)
