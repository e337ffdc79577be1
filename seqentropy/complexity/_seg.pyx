import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from seqentropy.sequence._windows cimport STRETCH, Stretch, Window, advance, begin, longest_of

cdef enum:
    RESIDUES = 20
    MOST_TRIMMED = 50
    MOST_UNKNOWN = 2

cdef double LN_20 = 2.9957322735539909


cdef struct Protein:
    const int32_t* codes
    const double* entropy
    uint8_t* marks
    Py_ssize_t window
    double low, high
    const int64_t* ln_factorial  # in millionths: so SEG rounds it, and so its ties are settled
    int32_t* residues_with  # how many of the residues occur so many times


def mark_seg(
    const int32_t[::1] codes, const int64_t[::1] offsets,
    Py_ssize_t window, double low, double high,
    const int64_t[::1] c_log_c, const int64_t[::1] rise, double unit,
    const int64_t[::1] ln_factorial, uint8_t[::1] marks,
):
    cdef Py_ssize_t record, longest = longest_of(offsets) + 1
    cdef double[::1] entropy = np.empty(longest)
    cdef int32_t[::1] residues_with = np.zeros(longest, np.int32)
    cdef Protein protein = Protein(NULL, &entropy[0], NULL, window, low, high, &ln_factorial[0], &residues_with[0])
    with nogil:
        for record in range(offsets.shape[0] - 1):
            if offsets[record + 1] - offsets[record] >= window:
                protein.codes, protein.marks = &codes[offsets[record]], &marks[offsets[record]]
                measure_windows(protein.codes, offsets[record + 1] - offsets[record] - window + 1, window, &c_log_c[0], &rise[0], unit, &entropy[0])
                find_segments(&protein, 0, offsets[record + 1] - offsets[record])


cdef void measure_windows(
    const int32_t* kmers, Py_ssize_t windows, Py_ssize_t width,
    const int64_t* c_log_c, const int64_t* rise, double unit, double* entropy,
) noexcept nogil:
    cdef int32_t[RESIDUES + 1] counts
    cdef Window window = Window(0, &counts[0], rise)
    cdef Stretch seen
    cdef Py_ssize_t i, size, known, done = 0
    memset(counts, 0, sizeof(counts))
    begin(&window, kmers, width)
    while done < windows:
        size = min(<Py_ssize_t>STRETCH, windows - done)
        advance(&window, kmers + done, width, size, &seen)
        for i in range(size):
            known = width - seen.unknown[i]
            entropy[done + i] = (c_log_c[known] - seen.totals[i] + c_log_c[width - known]) / (max(known, 1) * unit)
            if seen.unknown[i] > MOST_UNKNOWN:
                entropy[done + i] = INFINITY
        done += size


cdef void find_segments(Protein* protein, Py_ssize_t floor, Py_ssize_t end) noexcept nogil:
    cdef Py_ssize_t first, last, start, stop, i = floor, width = protein.window
    while i + width <= end:
        if protein.entropy[i] > protein.low:
            i += 1
            continue
        first = last = i
        while first > floor and protein.entropy[first - 1] <= protein.high:
            first -= 1
        while last + width < end and protein.entropy[last + 1] <= protein.high:
            last += 1
        start, stop = first, last + width
        trim(protein, &start, &stop)
        if i + width <= start:  # the window that began it all was trimmed away
            find_segments(protein, first, start)
        memset(protein.marks + start, 1, stop - start)
        i = floor = min(last, stop - 1) + 1


cdef struct Composition:
    # ln of the number of sequences with such counts, but for the terms that only the length sets.
    int64_t ways
    int32_t[RESIDUES + 1] counts


cdef inline void change(const Protein* protein, Composition* composition, int32_t code, int by) noexcept nogil:
    if code == 0:
        return
    cdef const int64_t* ln_factorial = protein.ln_factorial
    cdef int32_t before = composition.counts[code], after = before + by
    cdef int32_t left = protein.residues_with[before], joined = protein.residues_with[after]
    composition.ways += ln_factorial[before] - ln_factorial[after]
    composition.ways += ln_factorial[left] - ln_factorial[left - 1] + ln_factorial[joined] - ln_factorial[joined + 1]
    composition.counts[code], protein.residues_with[before], protein.residues_with[after] = after, left - 1, joined + 1


cdef void trim(const Protein* protein, Py_ssize_t* start, Py_ssize_t* stop) noexcept nogil:
    """Narrow a segment to its least probable part: the first of equals, which are equally long."""
    cdef const int32_t* codes = protein.codes + start[0]
    cdef Py_ssize_t i, first, length, origin = start[0], size = stop[0] - start[0]
    cdef Py_ssize_t end = size, shortest = max(1, size - MOST_TRIMMED) + 1
    cdef Composition composition
    cdef double ln_p, lowest = 1
    cdef int64_t ways
    memset(&composition, 0, sizeof(composition))
    protein.residues_with[0] = RESIDUES
    composition.ways = -protein.ln_factorial[RESIDUES]
    for i in range(size):
        change(protein, &composition, codes[i], 1)
    for first in range(size - shortest + 1):
        # The end moves in and out by turns, so that each part is one residue from the last.
        for i in range(size - first - shortest + 1):
            if first & 1:
                change(protein, &composition, codes[end], 1)
                end += 1
            elif i:
                end -= 1
                change(protein, &composition, codes[end], -1)
            length = end - first
            ways = 0 if protein.residues_with[0] == RESIDUES else composition.ways
            ln_p = (ways + protein.ln_factorial[RESIDUES] + protein.ln_factorial[length]) / 1e6 - length * LN_20
            if ln_p < lowest:
                lowest, start[0], stop[0] = ln_p, origin + first, origin + end
        change(protein, &composition, codes[first], -1)
    for i in range(1, RESIDUES + 1):
        protein.residues_with[composition.counts[i]] = 0
