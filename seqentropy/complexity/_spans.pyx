import numpy as np

from libc.stdint cimport int64_t, uint8_t

from seqentropy._support._vector cimport only_bases


def translate_spans(uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] ends, const uint8_t[::1] table):
    cdef Py_ssize_t span, i
    with nogil:
        for span in range(starts.shape[0]):
            for i in range(starts[span], ends[span]):
                letters[i] = table[letters[i]]


def sum_spans(const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths, const uint8_t[::1] table):
    sums = np.empty(starts.shape[0], np.int64)
    cdef int64_t[::1] out = sums
    cdef Py_ssize_t span, i
    cdef int64_t total
    with nogil:
        for span in range(starts.shape[0]):
            total = 0
            for i in range(starts[span], starts[span] + lengths[span]):
                total += table[letters[i]]
            out[span] = total
    return sums


def first_foreign(const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths, const uint8_t[::1] allowed):
    cdef Py_ssize_t span, i
    with nogil:
        for span in range(starts.shape[0]):
            if lengths[span] and not only_bases(&letters[starts[span]], lengths[span]):
                for i in range(lengths[span]):
                    if not allowed[letters[starts[span] + i]]:
                        with gil:
                            return span, i
    return None


def first_mismatch(const uint8_t[::1] text, const int64_t[::1] names, const uint8_t[::1] mate_text, const int64_t[::1] mate_names):
    cdef Py_ssize_t pair
    for pair in range(names.shape[0]):
        if not are_mates(&text[names[pair]], &mate_text[mate_names[pair]]):
            return pair
    return None


cdef inline bint are_mates(const uint8_t* name, const uint8_t* other) noexcept nogil:
    cdef Py_ssize_t i = 0
    while name[i] > c" " and name[i] == other[i]:
        i += 1
    if i and name[i] == c"1" and other[i] == c"2" and name[i - 1] in b"/._":
        i += 1
    return name[i] <= c" " and other[i] <= c" "
