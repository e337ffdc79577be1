import numpy as np

from libc.stdint cimport int16_t, int32_t, int64_t
from libc.string cimport memset


def bits_gained(
    const int64_t[::1] rows, const int64_t[::1] ends, const int16_t[:, ::1] labellings,
    Py_ssize_t classes, bint numeric, const double[::1] c_log_c,
):
    gained = np.zeros(labellings.shape[0])
    cdef double[::1] out = gained
    cdef int32_t[:, ::1] scratch = np.empty((2, classes), np.int32)
    cdef Py_ssize_t trial
    if ends.shape[0] > 1:
        with nogil:
            for trial in range(labellings.shape[0]):
                out[trial] = gained_by(
                    &rows[0], &ends[0], ends.shape[0], &labellings[trial, 0],
                    classes, numeric, &c_log_c[0], &scratch[0, 0], &scratch[1, 0],
                )
    return gained


cdef double gained_by(
    const int64_t* rows, const int64_t* ends, Py_ssize_t values, const int16_t* labels,
    Py_ssize_t classes, bint numeric, const double* c_log_c, int32_t* below, int32_t* whole,
) noexcept nogil:
    cdef Py_ssize_t i, label, value, start = 0, known = ends[values - 1]
    cdef double before, after, least = 0
    memset(whole, 0, classes * sizeof(int32_t))
    memset(below, 0, classes * sizeof(int32_t))
    for i in range(known):
        whole[labels[rows[i]]] += 1
    before = c_log_c[known]
    for label in range(classes):
        before -= c_log_c[whole[label]]
    if numeric:
        least = before
    for value in range(values):
        for i in range(start, ends[value]):
            below[labels[rows[i]]] += 1
        if numeric:
            after = c_log_c[ends[value]] + c_log_c[known - ends[value]]
            for label in range(classes):
                after -= c_log_c[below[label]] + c_log_c[whole[label] - below[label]]
            least = min(least, after)
        else:
            least += c_log_c[ends[value] - start]
            for label in range(classes):
                least -= c_log_c[below[label]]
                below[label] = 0
        start = ends[value]
    return before - least
