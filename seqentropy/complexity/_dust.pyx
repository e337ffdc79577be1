from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t
from libc.string cimport memset

from seqentropy._support._vector cimport vectorized_void

cdef enum:
    STARTS = 1024
    MOST_TRIPLETS = 256
    LANES = 16
    ROOM = STARTS + 2 * MOST_TRIPLETS + LANES


def mark_dust(
    const uint8_t[::1] letters, const int64_t[::1] offsets,
    const uint8_t[::1] codes, const uint16_t[::1] most_repeats, uint8_t[::1] marks,
):
    cdef Py_ssize_t record, at, end, size, longest = most_repeats.shape[0] - 1
    cdef uint16_t[ROOM] triplets
    with nogil:
        for record in range(offsets.shape[0] - 1):
            at, end = offsets[record], offsets[record + 1]
            while at < end:
                size = read_triplets(&letters[at], min(end - at, STARTS + longest + 1), &codes[0], triplets)
                if size > 3:
                    mark_block(triplets, size - 2, &most_repeats[0], longest, &marks[at])
                at += STARTS if size == STARTS + longest + 1 else size + 1


cdef inline Py_ssize_t read_triplets(
    const uint8_t* letters, Py_ssize_t size, const uint8_t* codes, uint16_t* triplets
) noexcept nogil:
    """Read up to the first letter that is no base, and return how many bases there were."""
    cdef Py_ssize_t i
    cdef unsigned word = 0
    for i in range(size):
        if codes[letters[i]] > 3:
            return i
        word = word << 2 | codes[letters[i]]
        triplets[max(i - 2, 0)] = word & 63
    return size


cdef vectorized_void mark_block(
    uint16_t* triplets, Py_ssize_t size, const uint16_t* most_repeats, Py_ssize_t longest, uint8_t* marks
) noexcept nogil:
    """Only stretches that pass the threshold can be perfect or spoil one, so look among those."""
    cdef uint16_t[ROOM] passing
    cdef Py_ssize_t i, first = 0, end = 0
    screen(triplets, size, most_repeats, longest, passing)
    for i in range(size):
        if passing[i]:
            if i >= end:
                mark_perfect(triplets + first, end - first, most_repeats, longest, marks + first)
                first = i
            end = min(max(end, i + passing[i]), size)
    mark_perfect(triplets + first, end - first, most_repeats, longest, marks + first)


cdef inline void screen(
    uint16_t* triplets, Py_ssize_t size, const uint16_t* most_repeats, Py_ssize_t longest, uint16_t* passing
) noexcept nogil:
    """Find the longest stretch from each start that passes, a length at a time for all starts.

    A stretch has the equal pairs of the one that lacks its first triplet, and that triplet's echoes.
    """
    cdef uint16_t[ROOM] pairs, echoes
    cdef Py_ssize_t i, length
    cdef uint16_t most, so_long
    for i in range(size + LANES):
        pairs[i] = echoes[i] = passing[i] = 0
    for i in range(size, size + LANES):
        triplets[i] = 64 + i  # padding that matches nothing lets every loop be whole vectors
    for length in range(2, min(longest, size) + 1):
        most, so_long = most_repeats[length], length
        for i in range((size - length + LANES) & -LANES):
            echoes[i] += triplets[i] == triplets[i + length - 1]
            pairs[i] = pairs[i + 1] + echoes[i]
            passing[i] = so_long if pairs[i] > most else passing[i]


cdef inline void mark_perfect(
    const uint16_t* triplets, Py_ssize_t size, const uint16_t* most_repeats, Py_ssize_t longest, uint8_t* marks
) noexcept nogil:
    """Mark the passing stretches that nothing inside outscores."""
    cdef int32_t[ROOM] pairs, echoes, perfect
    cdef float[ROOM] best  # single precision tells apart all scores of so few triplets
    cdef Py_ssize_t i, length, covered = 0
    cdef int32_t most, so_long
    cdef float score, inside
    for i in range(size):
        pairs[i] = echoes[i] = perfect[i] = 0
        best[i] = 0
    for length in range(2, min(longest, size) + 1):
        most, so_long = most_repeats[length], length
        for i in range(size - length + 1):
            echoes[i] += triplets[i] == triplets[i + length - 1]
            pairs[i] = pairs[i + 1] + echoes[i]
            score, inside = <float>pairs[i] / <float>(so_long - 1), max(best[i], best[i + 1])
            perfect[i] = so_long if (pairs[i] > most) & (score >= inside) else perfect[i]
            best[i] = max(score, inside)
    for i in range(size):
        if perfect[i] and i + perfect[i] + 2 > covered:
            covered = max(covered, i)
            memset(marks + covered, 1, i + perfect[i] + 2 - covered)
            covered = i + perfect[i] + 2
