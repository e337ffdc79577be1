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
    Py_ssize_t classes, bint numeric, const double* c_log_c, int32_t* below, int32_t* above,
) noexcept nogil:
    cdef Py_ssize_t i, label, value, size, start = 0, known = ends[values - 1]
    cdef double before, terms, least = 0
    memset(above, 0, classes * sizeof(int32_t))
    memset(below, 0, classes * sizeof(int32_t))
    for i in range(known):
        above[labels[rows[i]]] += 1
    before = c_log_c[known]
    for label in range(classes):
        before -= c_log_c[above[label]]
    if numeric:
        # A row that moves below the cut changes the counts of one class alone.
        least, terms = before, c_log_c[known] - before
        for value in range(values):
            for i in range(start, ends[value]):
                label = labels[rows[i]]
                terms += c_log_c[below[label] + 1] - c_log_c[below[label]]
                terms += c_log_c[above[label] - 1] - c_log_c[above[label]]
                below[label] += 1
                above[label] -= 1
            start = ends[value]
            least = min(least, c_log_c[start] + c_log_c[known - start] - terms)
        return before - least
    for value in range(values):
        size = ends[value] - start
        least += c_log_c[size]
        for i in range(start, ends[value]):
            below[labels[rows[i]]] += 1
        # Visit each class through the value's rows, if those are fewer than the classes.
        for i in range(min(size, classes)):
            label = labels[rows[start + i]] if size < classes else i
            least -= c_log_c[below[label]]
            below[label] = 0
        start = ends[value]
    return before - least
