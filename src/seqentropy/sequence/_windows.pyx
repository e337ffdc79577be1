import numpy as np

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t


def slide(
    const int32_t[::1] words, Py_ssize_t highest,
    const int64_t[::1] firsts, const int64_t[::1] repeats, const int64_t[::1] widths,
    Py_ssize_t step, const int64_t[::1] c_log_c, const int64_t[::1] rise, double unit,
    int32_t[::1] counted, double[::1] entropy,
):
    cdef int32_t[::1] counts = np.zeros(highest + 1, np.int32)
    cdef Window window = Window(0, &counts[0], &rise[0])
    cdef Py_ssize_t run, i, j, start, width, moved, known, row = 0

    with nogil:
        for run in range(firsts.shape[0]):
            start, width = firsts[run], widths[run]
            moved = min(step, width)
            for j in range(start, start + width):
                enter(&window, words[j])
            for i in range(repeats[run]):
                if i:
                    for j in range(moved):
                        leave(&window, words[start + j])
                        enter(&window, words[start + step + width - moved + j])
                    start += step
                # Word 0 stands for all that hold a non-residue, and is taken out again here.
                known = width - counts[0]
                counted[row] = known
                if known == 0 or 2 * known < width:
                    entropy[row] = NAN
                else:
                    entropy[row] = (c_log_c[known] - window.total + c_log_c[counts[0]]) / (known * unit)
                row += 1
            for j in range(start, start + width):
                leave(&window, words[j])
