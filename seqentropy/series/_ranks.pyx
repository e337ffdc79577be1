import numpy as np

from libc.stdint cimport int32_t, int64_t

from seqentropy._support._vector cimport prefetch

cdef enum:
    AHEAD = 16


def rank_values(const double[::1] ascending, const int64_t[::1] order, double tolerance):
    cdef int32_t rank = 0, reach = 0, cell = 0, cell_reach = -1, size = ascending.shape[0]
    cdef bint is_near
    ranked = np.full((order.shape[0], 3), -1, np.int32)
    cdef int32_t[:, ::1] out = ranked
    cdef int32_t[::1] reaches = np.empty(size, np.int32)
    with nogil:
        while reach + 1 < size:
            is_near = ascending[reach + 1] - ascending[rank] <= tolerance
            reaches[rank] = reach
            reach, rank = reach + is_near, rank + (not is_near)
        reaches[rank:] = reach
        for rank in range(size):
            if rank > cell_reach:
                # A number is skipped where nothing matches across the border.
                cell += 1 if rank and reaches[rank - 1] >= rank else 2
                cell_reach = reaches[rank]
            prefetch(&out[order[min(rank + AHEAD, size - 1)], 0])
            out[order[rank], 0], out[order[rank], 1], out[order[rank], 2] = rank, reaches[rank], cell
    return ranked


def gather_templates(const int32_t[:, ::1] ranked, const int64_t[::1] starts, Py_ssize_t length, Py_ssize_t delay):
    cdef Py_ssize_t i, axis, field, size = starts.shape[0]
    templates = np.empty((3, length, size), np.int32)
    cdef int32_t[:, :, ::1] out = templates
    with nogil:
        for i in range(size):
            for axis in range(length):
                prefetch(&ranked[starts[min(i + AHEAD, size - 1)] + axis * delay, 0])
                for field in range(3):
                    out[field, axis, i] = ranked[starts[i] + axis * delay, field]
    return templates
