import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from seqentropy.sequence._windows cimport Window, enter, leave


cdef inline void number_kmers(
    const uint8_t* letters, Py_ssize_t size, const uint8_t* codes, int k, int32_t* words
) noexcept nogil:
    """Number the word that ends at each letter from 1, or give it 0 unless it is all bases."""
    cdef uint32_t word = 0, mask = (1 << 2 * k) - 1
    cdef Py_ssize_t i, whole_from = k - 1
    for i in range(size):
        word = word << 2 | codes[letters[i]] & 3
        if codes[letters[i]] > 3:
            whole_from = i + k
        words[i] = (word & mask) + 1 if i >= whole_from else 0


def mark_windows(
    const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths,
    const uint8_t[::1] codes, Py_ssize_t width, int k, const int64_t[::1] rise, int64_t least_total,
    uint8_t[::1] marks,
):
    cdef int32_t[::1] numbered = np.empty(np.max(lengths, initial=0) + k, np.int32)
    cdef int32_t[::1] counts = np.zeros((1 << 2 * k) + 1, np.int32)
    cdef int32_t* words = &numbered[k - 1]
    cdef Window window = Window(0, &counts[0], &rise[0])
    cdef Py_ssize_t span, i, size, covered, inside = width - k + 1
    with nogil:
        for span in range(starts.shape[0]):
            size, covered = lengths[span], 0
            if size < width:
                continue
            number_kmers(&letters[starts[span]], size, &codes[0], k, &numbered[0])
            for i in range(inside - 1):
                enter(&window, words[i])
            for i in range(size - width + 1):
                enter(&window, words[i + inside - 1])
                if window.total >= least_total and window.counts[0] == 0:
                    covered = max(covered, i)
                    memset(&marks[starts[span] + covered], 1, i + width - covered)
                    covered = i + width
                leave(&window, words[i])
            for i in range(size - width + 1, size - k + 1):
                leave(&window, words[i])


def mean_of_windows(
    const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths,
    const uint8_t[::1] codes, Py_ssize_t width, int k, const int64_t[::1] c_log_c, const int64_t[::1] rise,
    const int64_t[::1] most, const double[::1] scale, bint single_precision,
):
    means = np.full(starts.shape[0], np.nan)
    cdef double[::1] out = means
    cdef int32_t[::1] numbered = np.empty(np.max(lengths, initial=0) + k, np.int32)
    cdef int32_t[::1] counts = np.zeros((1 << 2 * k) + 1, np.int32)
    cdef int32_t* words = &numbered[k - 1]
    cdef Window window = Window(0, &counts[0], &rise[0])
    cdef Py_ssize_t read, i, size, inside, known, fewest, valued
    cdef double value, total
    with nogil:
        for read in range(starts.shape[0]):
            size = lengths[read] - k + 1
            if size < 1:
                continue
            number_kmers(&letters[starts[read]], lengths[read], &codes[0], k, &numbered[0])
            inside = min(size, width - k + 1)
            fewest = 1 if single_precision else max(2, (inside + 1) // 2)
            total = valued = 0
            for i in range(inside - 1):
                enter(&window, words[i])
            for i in range(size - inside + 1):
                enter(&window, words[i + inside - 1])
                known = inside - window.counts[0]
                if known >= fewest:
                    value = (most[known] - window.total + c_log_c[inside - known]) * scale[known]
                    total += <float>value if single_precision else value
                    valued += 1
                leave(&window, words[i])
            for i in range(size - inside + 1, size):
                leave(&window, words[i])
            out[read] = total / valued if valued else NAN
    return means
