from libc.stdint cimport int32_t, int64_t

cdef enum:
    STRETCH = 512


cdef struct Window:
    # Σ c log c over the counts c of the k-mers inside, kept as a fixed-point integer so that it
    # cannot drift, and so does not depend on where the sliding began. K-mer 0 stands for all that
    # hold a non-residue, and is counted like any other.
    int64_t total
    int32_t* counts
    const int64_t* rise  # rise[c] is what a count adds in going from c to c + 1


cdef struct Stretch:
    # What a run of consecutive windows held.
    int64_t totals[STRETCH]
    int32_t unknown[STRETCH]


cdef inline void enter(Window* window, int32_t kmer) noexcept nogil:
    cdef int32_t count = window.counts[kmer]
    window.counts[kmer] = count + 1
    window.total += window.rise[count]


cdef inline void leave(Window* window, int32_t kmer) noexcept nogil:
    cdef int32_t count = window.counts[kmer] - 1
    window.counts[kmer] = count
    window.total -= window.rise[count]


cdef inline void begin(Window* window, const int32_t* kmers, Py_ssize_t width) noexcept nogil:
    """Take in all but the last k-mer of the first window."""
    cdef Py_ssize_t i
    cdef int32_t kmer = kmers[0], following
    for i in range(1, width):
        following = kmers[i]
        enter(window, kmer)
        kmer = following


cdef inline void finish(Window* window, const int32_t* kmers, Py_ssize_t width) noexcept nogil:
    """Empty a window that has advanced to `kmers`."""
    cdef Py_ssize_t i
    for i in range(width - 1):
        window.counts[kmers[i]] = 0
    window.total = 0


cdef inline void advance(
    Window* shared, const int32_t* kmers, Py_ssize_t width, Py_ssize_t windows, Stretch* seen
) noexcept nogil:
    """Slide over up to STRETCH windows, the first of which starts at `kmers`."""
    cdef Window window = shared[0]
    cdef int32_t[4] entering, leaving
    cdef Py_ssize_t i = 0, j
    while i + 4 <= windows:
        for j in range(4):  # see _vector.pxd for why these come first
            entering[j], leaving[j] = kmers[i + j + width - 1], kmers[i + j]
        for j in range(4):
            step(&window, entering[j], leaving[j], seen, i + j)
        i += 4
    for j in range(i, windows):
        step(&window, kmers[j + width - 1], kmers[j], seen, j)
    shared.total = window.total


cdef inline void step(Window* window, int32_t entering, int32_t leaving, Stretch* seen, Py_ssize_t i) noexcept nogil:
    enter(window, entering)
    seen.totals[i], seen.unknown[i] = window.total, window.counts[0]
    leave(window, leaving)


cdef inline Py_ssize_t longest_of(const int64_t[::1] offsets) noexcept nogil:
    cdef Py_ssize_t record, longest = 0
    for record in range(offsets.shape[0] - 1):
        longest = max(longest, offsets[record + 1] - offsets[record])
    return longest
