from libc.stdint cimport int64_t, uint8_t, uint64_t

from seqentropy._support._vector cimport byte_of, eight_bytes


cdef inline void add_row(
    int64_t* table, Py_ssize_t states, const uint8_t* codes, Py_ssize_t width, int64_t weight
) noexcept nogil:
    """Add a weight to each column's count of its code."""
    cdef Py_ssize_t i
    cdef uint64_t eight
    cdef int lane
    for i in range(width // 8):
        eight = eight_bytes(codes + 8 * i)
        for lane in range(8):
            table[byte_of(eight, lane)] += weight
            table += states
    for i in range(width - width % 8, width):
        table[codes[i]] += weight
        table += states
