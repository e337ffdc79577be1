import numpy as np

from libc.math cimport NAN, log
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from seqentropy._support._vector cimport prefetch
from seqentropy.alignment._counts cimport add_row

cdef enum:
    ROWS_AHEAD = 4
    CACHE_LINE = 64


def information_with_later(
    const uint8_t[:, ::1] codes, const int64_t[::1] weights, const int64_t[:, ::1] totals,
    const double[::1] c_log_c, Py_ssize_t column, const int64_t[::1] order,
):
    cdef Py_ssize_t later = codes.shape[1] - column - 1, states = totals.shape[1], missing = states - 1
    cdef Py_ssize_t commonest = np.argmax(totals[column, :missing])
    information = np.zeros(later)
    cdef double[::1] sums = information
    # `joint` is for one state of this column at a time. `rest` is what remains to be counted,
    # and so ends as the commonest state's share without a look at its rows.
    cdef int64_t[:, ::1] joint = np.empty((later, states), np.int64)
    cdef int64_t[:, ::1] rest = np.array(totals[column + 1 :])
    cdef int64_t[:, ::1] margins = np.array(totals[column + 1 :])
    cdef Py_ssize_t i = 0, j, state, other
    cdef int64_t* table = &joint[0, 0]
    cdef int64_t pairs

    with nogil:
        while i < order.shape[0]:
            state = codes[order[i], column]
            memset(table, 0, later * states * sizeof(int64_t))
            while i < order.shape[0] and codes[order[i], column] == state:
                if state != commonest:
                    fetch_row(&codes[order[min(i + ROWS_AHEAD, order.shape[0] - 1)], column], later)
                    add_row(table, states, &codes[order[i], column + 1], later, weights[order[i]])
                i += 1
            for j in range(later):
                for other in range(missing):
                    rest[j, other] -= joint[j, other]
                if state == missing:
                    for other in range(missing):
                        margins[j, other] -= joint[j, other]
                else:
                    sums[j] -= spread(&joint[j, 0], missing, c_log_c, &pairs)
        for j in range(later):
            sums[j] -= spread(&rest[j, 0], missing, c_log_c, &pairs)
            sums[j] += spread(&margins[j, 0], missing, c_log_c, &pairs)
            sums[j] = sums[j] / pairs if pairs else NAN
    return information


cdef inline void fetch_row(const uint8_t* codes, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t line
    for line in range(width // CACHE_LINE + 1):
        prefetch(codes + line * CACHE_LINE)


cdef inline double spread(
    const int64_t* counts, Py_ssize_t states, const double[::1] c_log_c, int64_t* total
) noexcept nogil:
    """Return the entropy of some counts in nats, times their total."""
    cdef double terms = 0
    cdef int64_t everything = 0
    cdef Py_ssize_t state
    for state in range(states):
        everything += counts[state]
        terms += times_log(counts[state], &c_log_c[0], c_log_c.shape[0])
    total[0] = everything
    return times_log(everything, &c_log_c[0], c_log_c.shape[0]) - terms


cdef inline double times_log(int64_t count, const double* known, Py_ssize_t size) noexcept nogil:
    return known[count] if count < size else count * log(count)
