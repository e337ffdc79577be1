import numpy as np

from cpython.unicode cimport PyUnicode_AsUTF8AndSize
from libc.math cimport NAN, log
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memset

cdef enum:
    MOST_CODES = 32
    LANE = 0xFFFF


def letter_entropies(const uint8_t[::1] letters, const int64_t[::1] offsets, const uint8_t[::1] codes, int size):
    cdef Py_ssize_t record, records = offsets.shape[0] - 1
    all_counted, all_nats = np.empty(records, np.int64), np.empty(records)
    cdef int64_t[::1] counted = all_counted
    cdef double[::1] nats = all_nats
    cdef int64_t[MOST_CODES] counts
    cdef uint64_t[256] ones
    cdef const uint8_t* first = &letters[0] if letters.shape[0] else NULL
    cdef int byte
    for byte in range(256):
        ones[byte] = <uint64_t>1 << 16 * codes[byte] if codes[byte] < 4 else 0
    with nogil:
        for record in range(records):
            if size == 4:
                count_bases(first + offsets[record], offsets[record + 1] - offsets[record], ones, counts)
            else:
                count_letters(first + offsets[record], offsets[record + 1] - offsets[record], &codes[0], counts)
            nats[record] = entropy(counts, size, &counted[record])
    return all_counted, all_nats


def letter_entropy(str text, bytes codes, int size):
    cdef Py_ssize_t length
    cdef const uint8_t* letters = <const uint8_t*>PyUnicode_AsUTF8AndSize(text, &length)
    cdef int64_t[MOST_CODES] counts
    cdef int64_t counted
    count_letters(letters, length, codes, counts)
    return entropy(counts, size, &counted)


def count_kinds(str text, bytes kinds):
    cdef Py_ssize_t length
    cdef const uint8_t* letters = <const uint8_t*>PyUnicode_AsUTF8AndSize(text, &length)
    cdef int64_t[MOST_CODES] counts
    count_letters(letters, length, kinds, counts)
    return counts[0], counts[1], counts[2], counts[3]


cdef inline double entropy(const int64_t* counts, int size, int64_t* counted) noexcept nogil:
    cdef int64_t total = 0
    cdef double share, nats = 0
    cdef int code
    for code in range(size):
        total += counts[code]
    for code in range(size):
        if counts[code]:
            share = <double>counts[code] / total
            nats -= share * log(share)
    counted[0] = total
    return nats if total else NAN


cdef inline void count_letters(const uint8_t* letters, Py_ssize_t length, const uint8_t* codes, int64_t* counts) noexcept nogil:
    cdef Py_ssize_t i
    memset(counts, 0, MOST_CODES * sizeof(int64_t))
    for i in range(length):
        counts[codes[letters[i]]] += 1


cdef inline void count_bases(const uint8_t* letters, Py_ssize_t length, const uint64_t* ones, int64_t* counts) noexcept nogil:
    """Four counts of 16 bits share a register, so that no letter waits for the last one's store."""
    cdef Py_ssize_t i, start = 0
    cdef uint64_t four
    counts[0] = counts[1] = counts[2] = counts[3] = 0
    while start < length:
        four = 0
        for i in range(start, min(start + LANE, length)):
            four += ones[letters[i]]
        for i in range(4):
            counts[i] += four >> 16 * i & LANE
        start += LANE
