from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from seqentropy._support._vector cimport vectorized_void

cdef enum:
    CHUNK = 256


def similarity(const double[:, ::1] templates, Py_ssize_t first, Py_ssize_t end, double per_tolerance):
    cdef double[CHUNK] sums
    cdef Py_ssize_t i, start = first + 1, size = templates.shape[1]
    cdef double total = 0
    with nogil:
        for i in range(CHUNK):
            sums[i] = 0
        # One chunk of later templates serves all the rows while it is in the cache.
        while start < size:
            for i in range(first, min(end, start + CHUNK - 1)):
                add_similarities(
                    &templates[0, 0], templates.shape[0], size, i,
                    max(start, i + 1), min(start + CHUNK, size), per_tolerance, sums,
                )
            start += CHUNK
        for i in range(CHUNK):
            total += sums[i]
    return total


cdef vectorized_void add_similarities(
    const double* templates, Py_ssize_t length, Py_ssize_t size, Py_ssize_t own,
    Py_ssize_t start, Py_ssize_t end, double per_tolerance, double* sums,
) noexcept nogil:
    cdef double[CHUNK] distances
    cdef Py_ssize_t axis, j
    cdef double value, distance
    for j in range(end - start):
        distances[j] = 0
    for axis in range(length):
        value = templates[axis * size + own]
        for j in range(end - start):
            distances[j] = max(distances[j], fabs(templates[axis * size + start + j] - value))
    for j in range(end - start):
        distance = distances[j] * per_tolerance
        sums[j] += exp_of_minus(distance * distance)


cdef inline double exp_of_minus(double x) noexcept nogil:
    """To 12 digits. Unlike the C library's, it vectorises and is the same on every machine."""
    cdef double bounded = min(x, 700.0)
    # Adding 1.5 × 2⁵² rounds to a whole number, and leaves that number in the lowest bits.
    cdef double shifted = 6755399441055744.0 - bounded * 1.4426950408889634
    cdef double r = (6755399441055744.0 - shifted) * 0.6931471805599453 - bounded
    cdef double r2 = r * r, r4 = r2 * r2, power
    cdef uint64_t bits
    memcpy(&bits, &shifted, 8)
    bits = (bits + 1023) << 52
    memcpy(&power, &bits, 8)
    power *= (
        (1 + r) + r2 * (1 / 2.0 + r * (1 / 6.0))
        + r4 * ((1 / 24.0 + r * (1 / 120.0)) + r2 * (1 / 720.0 + r * (1 / 5040.0)))
        + r4 * r4 * ((1 / 40320.0 + r * (1 / 362880.0)) + r2 * (1 / 3628800.0))
    )
    return power if x < 700 else 0.0
