from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport calloc, free

from seqentropy._support._vector cimport vectorized_void


def slide(
    const int32_t[::1] kmers, Py_ssize_t highest,
    const int64_t[:, ::1] layout, Py_ssize_t k, Py_ssize_t spacing,
    const int64_t[::1] c_log_c, const int64_t[::1] rise, double unit,
    int32_t[::1] skipped, double[::1] entropy,
):
    cdef Window window = Window(0, <int32_t*>calloc(highest + 1, sizeof(int32_t)), &rise[0])
    if not window.counts:
        raise MemoryError
    cdef Stretch seen
    cdef const int32_t* first
    cdef Py_ssize_t run, i, done, size, windows, width, known, row = 0

    with nogil:
        for run in range(layout.shape[1]):
            if layout[1, run] == 0:
                continue
            if layout[2, run] < k:
                entropy[row] = NAN
                row += 1
                continue
            first, width, windows = &kmers[layout[0, run]], layout[2, run] - k + 1, (layout[1, run] - 1) * spacing + 1
            begin(&window, first, width)
            i = done = 0
            while done < windows:
                size = min(<Py_ssize_t>STRETCH, windows - done)
                advance(&window, first + done, width, size, &seen)
                if spacing == 1 and all_known(&seen, size):
                    divide(seen.totals, size, c_log_c[width], width * unit, &entropy[row])
                    row, i = row + size, size
                while i < size:
                    known = width - seen.unknown[i]
                    if known < width:
                        skipped[row] = width - known
                    if 2 * known < width:
                        entropy[row] = NAN
                    else:
                        entropy[row] = (c_log_c[known] - seen.totals[i] + c_log_c[width - known]) / (known * unit)
                    row, i = row + 1, i + spacing
                i, done = i - size, done + size
            finish(&window, first + windows, width)
    free(window.counts)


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
