import numpy as np

from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from seqentropy._support._vector cimport popcount, vectorized_void

cdef enum:
    MOST_AXES = 32


def reaches(const double[::1] ascending, double tolerance):
    cdef int32_t i, low = 0, high = 0, size = ascending.shape[0]
    bounds = np.empty((size, 2), np.int32)
    cdef int32_t[:, ::1] out = bounds
    with nogil:
        for i in range(size):
            while fabs(ascending[i] - ascending[low]) > tolerance:
                low += 1
            while high < size and fabs(ascending[high] - ascending[i]) <= tolerance:
                high += 1
            out[i, 0], out[i, 1] = low, high
    return bounds


cdef struct Block:
    # Each point is one bit, in the order of the `main` axis. Along each other axis, row r of
    # `prefixes` has the bits of the r lowest points, so two rows give the points in any range.
    Py_ssize_t points, axes, main, words, cells
    uint64_t* ranks
    uint64_t* prefixes


def count_inside(const int32_t[:, ::1] points, const int32_t[:, :, ::1] boxes, Py_ssize_t span):
    cdef Block block
    block.points, block.axes = points.shape[0], points.shape[1]
    block.main = 1 if block.axes > 2 else 0
    block.words, block.cells = block.points // 64 + 1, span // 32 + 1
    cdef uint64_t[:, ::1] ranks = np.zeros((block.axes, block.cells), np.uint64)
    cdef uint64_t[:, :, ::1] prefixes = np.empty((block.axes, block.points + 1, block.words), np.uint64)
    cdef int32_t[::1] bit_at = np.empty(block.points, np.int32)
    block.ranks, block.prefixes = &ranks[0, 0], &prefixes[0, 0, 0]
    counts = np.zeros((2, boxes.shape[0]), np.int64)
    cdef int64_t[:, ::1] out = counts
    if boxes.shape[0]:
        with nogil:
            index_ranks(&block, &points[0, 0])
            index_prefixes(&block, &points[0, 0], &bit_at[0])
            count(&block, &boxes[0, 0, 0], boxes.shape[0], &out[0, 0], &out[1, 0])
    return counts


cdef vectorized_void index_ranks(Block* block, const int32_t* points) noexcept nogil:
    """A cell covers 32 coordinates: a bit for each that occurs, and above them how many came before."""
    cdef Py_ssize_t axis, i
    cdef uint64_t* cells
    cdef uint64_t before, bits
    cdef int32_t coordinate
    for axis in range(block.axes):
        cells, before = block.ranks + axis * block.cells, 0
        for i in range(block.points):
            coordinate = points[i * block.axes + axis]
            cells[coordinate >> 5] |= 1ULL << (coordinate & 31)
        for i in range(block.cells):
            bits = cells[i]
            cells[i] = before << 32 | bits
            before += popcount(bits)


cdef inline Py_ssize_t points_below(const Block* block, Py_ssize_t axis, int32_t coordinate) noexcept nogil:
    cdef uint64_t cell = block.ranks[axis * block.cells + (coordinate >> 5)]
    return (cell >> 32) + popcount(cell & ((1ULL << (coordinate & 31)) - 1))


cdef inline uint64_t* prefix(const Block* block, Py_ssize_t axis, Py_ssize_t rank) noexcept nogil:
    return block.prefixes + (axis * (block.points + 1) + rank) * block.words


cdef vectorized_void index_prefixes(Block* block, const int32_t* points, int32_t* bit_at) noexcept nogil:
    cdef Py_ssize_t axis, i, size = block.words * sizeof(uint64_t)
    cdef const int32_t* point
    for axis in range(block.axes):
        if axis == block.main:
            continue
        for i in range(block.points):
            point = points + i * block.axes
            bit_at[points_below(block, axis, point[axis])] = points_below(block, block.main, point[block.main])
        memset(prefix(block, axis, 0), 0, size)
        for i in range(block.points):
            memcpy(prefix(block, axis, i + 1), prefix(block, axis, i), size)
            prefix(block, axis, i + 1)[bit_at[i] >> 6] |= 1ULL << (bit_at[i] & 63)


cdef vectorized_void count(
    const Block* block, const int32_t* boxes, Py_ssize_t size, int64_t* but_last, int64_t* in_all
) noexcept nogil:
    cdef const uint64_t* lows[MOST_AXES]
    cdef const uint64_t* highs[MOST_AXES]
    cdef Py_ssize_t i, axis, others, word, first, end
    cdef const int32_t* box
    cdef uint64_t bits
    cdef int64_t shorter, longer
    for i in range(size):
        box = boxes + 2 * block.axes * i
        first = points_below(block, block.main, box[2 * block.main])
        end = points_below(block, block.main, box[2 * block.main + 1])
        if first >= end or block.axes == 1:
            in_all[i] = max(end - first, 0)
            continue
        others = shorter = longer = 0
        for axis in range(block.axes):
            if axis != block.main:
                lows[others] = prefix(block, axis, points_below(block, axis, box[2 * axis]))
                highs[others] = prefix(block, axis, points_below(block, axis, box[2 * axis + 1]))
                others += 1
        others -= 1
        bits = ~0ULL << (first & 63)
        for word in range(first >> 6, (end >> 6) + 1):
            if word == end >> 6:
                bits &= (1ULL << (end & 63)) - 1
            for axis in range(others):
                bits &= lows[axis][word] ^ highs[axis][word]
            shorter += popcount(bits)
            longer += popcount(bits & (lows[others][word] ^ highs[others][word]))
            bits = ~0ULL
        but_last[i], in_all[i] = shorter, longer
