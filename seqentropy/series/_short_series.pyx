from libc.math cimport fabs, isnan
from libc.stdint cimport int64_t
from libc.stdlib cimport free, malloc

from seqentropy._support._vector cimport vectorized_void


def count_pairs_directly(
    const double[::1] values, const int64_t[::1] order, Py_ssize_t m, Py_ssize_t delay, double tolerance
):
    cdef Py_ssize_t i, axis, start, size = 0, stride = values.shape[0]
    cdef bint is_complete
    cdef int64_t[2] pairs = [0, 0]
    # A row for each of the templates' m + 1 values, and one more for distances.
    cdef double* rows = <double*>malloc(((m + 2) * stride + 1) * sizeof(double))
    if not rows:
        raise MemoryError
    with nogil:
        for i in range(stride):
            start = order[i]
            if start + m * delay < stride:
                is_complete = True
                for axis in range(m + 1):
                    rows[axis * stride + size] = values[start + axis * delay]
                    is_complete &= not isnan(values[start + axis * delay])
                size += is_complete
        count(rows, stride, size, m, tolerance, pairs)
    free(rows)
    return pairs[0], pairs[1]


cdef vectorized_void count(
    double* rows, Py_ssize_t stride, Py_ssize_t size, Py_ssize_t m, double tolerance, int64_t* pairs
) noexcept nogil:
    """Compare each template with the later ones whose first value is near enough."""
    cdef const double* last = rows + m * stride
    cdef const double* before_last = last - stride
    cdef double* distances = rows + (m + 1) * stride
    cdef Py_ssize_t i, j, axis, end = 0
    cdef int64_t shorter = 0, longer = 0
    cdef double distance
    for j in range(size):
        distances[j] = 0
    for i in range(size):
        while end < size and rows[end] - rows[i] <= tolerance:
            end += 1
        for axis in range(1, m - 1):
            for j in range(i + 1, end):
                distance = fabs(rows[axis * stride + j] - rows[axis * stride + i])
                distances[j] = distance if axis == 1 else max(distances[j], distance)
        for j in range(i + 1, end):
            distance = max(distances[j], fabs(before_last[j] - before_last[i]))
            shorter += distance <= tolerance
            longer += max(distance, fabs(last[j] - last[i])) <= tolerance
    pairs[0], pairs[1] = shorter, longer
