import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t

from seqentropy._support._vector cimport vectorized_void


def slide(
    const int32_t[::1] words, Py_ssize_t highest,
    const int64_t[::1] firsts, const int64_t[::1] repeats, const int64_t[::1] widths,
    Py_ssize_t spacing, const int64_t[::1] c_log_c, const int64_t[::1] rise, double unit,
    int32_t[::1] counted, double[::1] entropy,
):
    cdef int32_t[::1] counts = np.zeros(highest + 1, np.int32)
    cdef Window window = Window(0, &counts[0], &rise[0])
    cdef Stretch seen
    cdef const int32_t* first
    cdef Py_ssize_t run, i, done, size, windows, width, known, row = 0

    with nogil:
        for run in range(firsts.shape[0]):
            if widths[run] == 0:
                entropy[row] = NAN
                row += 1
                continue
            first, width, windows = &words[firsts[run]], widths[run], (repeats[run] - 1) * spacing + 1
            begin(&window, first, width)
            i = done = 0
            while done < windows:
                size = min(<Py_ssize_t>STRETCH, windows - done)
                advance(&window, first + done, width, size, &seen)
                if spacing == 1 and all_known(&seen, size):
                    if counted is not None:
                        for i in range(size):
                            counted[row + i] = width
                    divide(seen.totals, size, c_log_c[width], width * unit, &entropy[row])
                    row, i = row + size, size
                while i < size:
                    known = width - seen.unknown[i]
                    if counted is not None:
                        counted[row] = known
                    if 2 * known < width:
                        entropy[row] = NAN
                    else:
                        entropy[row] = (c_log_c[known] - seen.totals[i] + c_log_c[width - known]) / (known * unit)
                    row, i = row + 1, i + spacing
                i, done = i - size, done + size
            finish(&window, first + windows, width)


cdef inline bint all_known(const Stretch* seen, Py_ssize_t size) noexcept nogil:
    cdef int32_t unknown = 0
    cdef Py_ssize_t i
    for i in range(size):
        unknown |= seen.unknown[i]
    return unknown == 0


cdef vectorized_void divide(
    const int64_t* totals, Py_ssize_t size, int64_t whole, double divisor, double* entropy
) noexcept nogil:
    """Convert in two halves, which rounds the same: AVX2 turns only 32-bit integers into floats."""
    cdef uint64_t rest
    cdef Py_ssize_t i
    for i in range(size):
        rest = whole - totals[i]
        entropy[i] = (<int32_t>(rest >> 31) * 2147483648.0 + <int32_t>(rest & 0x7FFFFFFF)) / divisor
