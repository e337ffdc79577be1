from libc.stdint cimport uint64_t


cdef extern from "_vector.h" nogil:
    ctypedef void vectorized_void

    int popcount "__builtin_popcountll"(uint64_t bits)
    int trailing_zeros "__builtin_ctzll"(uint64_t bits)
