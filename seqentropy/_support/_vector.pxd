from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy


cdef extern from "_vector.h" nogil:
    ctypedef void vectorized_void

    int popcount "__builtin_popcountll"(uint64_t bits)
    void prefetch "__builtin_prefetch"(const void* address)


# A load may have to wait until every earlier store knows its address: always, where speculation
# is off, as on many virtual machines. So loops that store through an index fetch several indexes
# at once, before any of the stores. That makes them up to four times as fast.
cdef inline uint64_t eight_bytes(const uint8_t* start) noexcept nogil:
    cdef uint64_t eight
    memcpy(&eight, start, 8)
    return eight


cdef inline uint8_t byte_of(uint64_t eight, int index) noexcept nogil:
    return (<const uint8_t*>&eight)[index]


cdef inline bint only_bases(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """A test that vectorises, as no table does, and lets most DNA pass unexamined."""
    cdef uint8_t a, c, g, t, others = 0
    cdef Py_ssize_t i
    for i in range(size):
        a, c, g, t = text[i] ^ c"A", text[i] ^ c"C", text[i] ^ c"G", text[i] ^ c"T"
        others |= min(a, c, g, t)
    return others == 0
