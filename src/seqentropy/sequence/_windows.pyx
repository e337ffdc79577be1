import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t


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
