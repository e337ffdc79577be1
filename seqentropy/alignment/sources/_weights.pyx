import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t

from seqentropy._support._vector cimport vectorized_void

cdef enum:
    LANES = 64
    STRETCH = 64

ROWS_PER_BLOCK = LANES


def sum_earnings(const uint8_t[:, ::1] letters, const uint8_t[::1] codes, const double[:, ::1] earnings):
    sums = np.empty(letters.shape[0])
    cdef double[::1] out = sums
    cdef Py_ssize_t row, column
    cdef double total
    with nogil:
        for row in range(letters.shape[0]):
            total = 0
            for column in range(letters.shape[1]):
                total += earnings[column, codes[letters[row, column]]]
            out[row] = total
    return sums


def count_neighbours(const uint8_t[:, ::1] rows, const uint8_t[:, :, ::1] blocks, Py_ssize_t block, int32_t allowed):
    neighbours = np.zeros(rows.shape[0], np.int64)
    cdef int64_t[::1] found = neighbours
    cdef int32_t[LANES] differences
    cdef int32_t fewest
    cdef Py_ssize_t row, lane, first = block * LANES
    with nogil:
        for row in range(first + 1, rows.shape[0]):
            compare(&rows[row, 0], &blocks[block, 0, 0], rows.shape[1], allowed, differences, &fewest)
            if fewest > allowed:
                continue
            for lane in range(min(<Py_ssize_t>LANES, row - first)):
                if differences[lane] <= allowed:
                    found[row] += 1
                    found[first + lane] += 1
    return neighbours


cdef vectorized_void compare(
    const uint8_t* row, const uint8_t* block, Py_ssize_t width, int32_t allowed,
    int32_t* differences, int32_t* least,
) noexcept nogil:
    """Count a row's differences from each row of a block, stopping once all have too many."""
    cdef uint8_t[LANES] matches
    cdef Py_ssize_t lane, column, end, start = 0
    cdef int32_t fewest = 0
    for lane in range(LANES):
        differences[lane] = 0
    while start < width and fewest <= allowed:
        end = min(start + STRETCH, width)
        for lane in range(LANES):
            matches[lane] = 0
        for column in range(start, end):
            for lane in range(LANES):
                matches[lane] += block[column * LANES + lane] == row[column]
        fewest = width
        for lane in range(LANES):
            differences[lane] += <int32_t>(end - start) - matches[lane]
            fewest = min(fewest, differences[lane])
        start = end
    least[0] = fewest
