from libc.stdint cimport int32_t, int64_t


cdef struct Window:
    # Σ c log c over the counts c of the words inside, kept as a fixed-point integer so that it
    # cannot drift, and so does not depend on where the sliding began.
    int64_t total
    int32_t* counts
    const int64_t* rise  # rise[c] is what a count adds in going from c to c + 1


cdef inline void enter(Window* window, int32_t word) noexcept nogil:
    cdef int32_t count = window.counts[word]
    window.counts[word] = count + 1
    window.total += window.rise[count]


cdef inline void leave(Window* window, int32_t word) noexcept nogil:
    cdef int32_t count = window.counts[word] - 1
    window.counts[word] = count
    window.total -= window.rise[count]
