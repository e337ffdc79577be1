import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from seqentropy.sequence._windows cimport STRETCH, Stretch, Window, advance, begin, finish, longest_of


cdef inline void number_kmers(
    const uint8_t* letters, Py_ssize_t size, const uint8_t* codes, int k, int32_t* kmers
) noexcept nogil:
    """Number the k-mer that ends at each letter from the k-th on: from 1, or 0 unless all bases."""
    cdef uint32_t kmer = 0, mask = (1 << 2 * k) - 1
    cdef Py_ssize_t i, whole_from = k - 1
    cdef uint32_t code, any_code = 0
    for i in range(size):
        code = codes[letters[i]]
        kmer, any_code = 4 * kmer + (code & 3), any_code | code
        kmers[i] = (kmer & mask) + 1
    for i in range(size if any_code > 3 else 0):
        if codes[letters[i]] > 3:
            whole_from = i + k
        if i < whole_from:
            kmers[i] = 0


def mark_windows(
    const uint8_t[::1] letters, const int64_t[::1] offsets,
    const uint8_t[::1] codes, Py_ssize_t width, int k, const int64_t[::1] rise, int64_t least_total,
    uint8_t[::1] marks,
):
    cdef int32_t[::1] numbered = np.empty(longest_of(offsets) + k, np.int32)
    cdef int32_t[::1] counts = np.zeros((1 << 2 * k) + 1, np.int32)
    cdef int32_t* kmers = &numbered[k - 1]
    cdef Window window = Window(0, &counts[0], &rise[0])
    cdef Stretch seen
    cdef Py_ssize_t record, i, size, covered, done, windows, inside = width - k + 1
    with nogil:
        for record in range(offsets.shape[0] - 1):
            size, covered = offsets[record + 1] - offsets[record], 0
            if size < width:
                continue
            number_kmers(&letters[offsets[record]], size, &codes[0], k, &numbered[0])
            begin(&window, kmers, inside)
            done, windows = 0, size - width + 1
            while done < windows:
                advance(&window, kmers + done, inside, min(<Py_ssize_t>STRETCH, windows - done), &seen)
                for i in range(done, min(done + STRETCH, windows)):
                    if seen.totals[i - done] >= least_total and not seen.unknown[i - done]:
                        covered = max(covered, i)
                        memset(&marks[offsets[record] + covered], 1, i + width - covered)
                        covered = i + width
                done += STRETCH
            finish(&window, kmers + windows, inside)


def mean_of_windows(
    const uint8_t[::1] letters, const int64_t[::1] offsets,
    const uint8_t[::1] codes, Py_ssize_t width, int k, const int64_t[::1] c_log_c, const int64_t[::1] rise,
    const int64_t[::1] most, const double[::1] scale, bint single_precision,
):
    means = np.full(offsets.shape[0] - 1, np.nan)
    cdef double[::1] out = means
    cdef int32_t[::1] numbered = np.empty(longest_of(offsets) + k, np.int32)
    cdef int32_t[::1] counts = np.zeros((1 << 2 * k) + 1, np.int32)
    cdef int32_t* kmers = &numbered[k - 1]
    cdef Window window = Window(0, &counts[0], &rise[0])
    cdef Stretch seen
    cdef Py_ssize_t read, i, size, inside, known, fewest, valued, done, windows
    cdef double value, total
    with nogil:
        for read in range(offsets.shape[0] - 1):
            size = offsets[read + 1] - offsets[read] - k + 1
            if size < 1:
                continue
            number_kmers(&letters[offsets[read]], offsets[read + 1] - offsets[read], &codes[0], k, &numbered[0])
            inside = min(size, width - k + 1)
            fewest = 1 if single_precision else max(2, (inside + 1) // 2)
            total = valued = done = 0
            windows = size - inside + 1
            begin(&window, kmers, inside)
            while done < windows:
                advance(&window, kmers + done, inside, min(<Py_ssize_t>STRETCH, windows - done), &seen)
                for i in range(min(<Py_ssize_t>STRETCH, windows - done)):
                    known = inside - seen.unknown[i]
                    if known >= fewest:
                        value = (most[known] - seen.totals[i] + c_log_c[inside - known]) * scale[known]
                        total += <float>value if single_precision else value
                        valued += 1
                done += STRETCH
            finish(&window, kmers + windows, inside)
            out[read] = total / valued if valued else NAN
    return means
