import numpy as np

from libc.stdint cimport int64_t


def site_labels(const int64_t[::1] positions, const int64_t[::1] insertions):
    labels = np.empty(positions.shape[0], object)
    cdef object[::1] out = labels
    cdef Py_ssize_t i
    for i in range(positions.shape[0]):
        out[i] = f"{positions[i]}+{insertions[i]}" if insertions[i] else f"{positions[i]}"
    return labels
