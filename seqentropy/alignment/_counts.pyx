import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcmp, memset

cdef enum:
    CHUNK = 16


def mark_end_gaps(uint8_t[:, ::1] letters, const uint8_t[::1] codes, uint8_t gap, uint8_t mark):
    cdef Py_ssize_t row, first, last, width = letters.shape[1]
    cdef uint8_t* text
    with nogil:
        for row in range(letters.shape[0]):
            text, first, last = &letters[row, 0], 0, width
            while first < last and codes[text[first]] == gap:
                first += 1
            while first < last and codes[text[last - 1]] == gap:
                last -= 1
            memset(text, mark, first)
            memset(text + last, mark, width - last)


def states_at(const uint8_t[:, :] letters, const int64_t[::1] columns, const uint8_t[::1] codes):
    states = np.empty((letters.shape[0], columns.shape[0]), np.uint8)
    cdef uint8_t[:, ::1] out = states
    cdef Py_ssize_t row, i
    with nogil:
        for row in range(letters.shape[0]):
            for i in range(columns.shape[0]):
                out[row, i] = codes[letters[row, columns[i]]]
    return states


cdef inline bint is_same(
    const uint8_t* text, const uint8_t* model, Py_ssize_t start, Py_ssize_t width
) noexcept nogil:
    return start + CHUNK <= width and memcmp(text + start, model + start, CHUNK) == 0


def assign_slots(
    const uint8_t[:, ::1] letters, const uint8_t[::1] model, const uint8_t[::1] codes,
    int32_t[::1] slots, Py_ssize_t used,
):
    cdef Py_ssize_t row, chunk, i, width = letters.shape[1]
    cdef const uint8_t* text
    with nogil:
        for row in range(letters.shape[0]):
            if used > width:
                break
            text = &letters[row, 0]
            for chunk in range((width + CHUNK - 1) // CHUNK):
                if not is_same(text, &model[0], chunk * CHUNK, width):
                    for i in range(chunk * CHUNK, min((chunk + 1) * CHUNK, width)):
                        if not slots[i] and codes[text[i]] != codes[model[i]]:
                            slots[i] = used
                            used += 1
    return used


def count_differences(
    const uint8_t[:, ::1] letters, const uint8_t[::1] model, const uint8_t[::1] codes,
    const int32_t[::1] slots, const int64_t[::1] weights, const int64_t[::1] groups,
    int64_t[:, :, ::1] counts,
):
    cdef Py_ssize_t row, chunk, i, width = letters.shape[1], states = counts.shape[2]
    cdef const uint8_t* text
    cdef const uint8_t* code = &codes[0]
    cdef const int32_t* slot = &slots[0]
    cdef int64_t* table
    cdef int64_t weight
    cdef Py_ssize_t[CHUNK] cells
    cdef Py_ssize_t size
    with nogil:
        for row in range(letters.shape[0]):
            text, table, weight = &letters[row, 0], &counts[groups[row], 0, 0], weights[row]
            for chunk in range((width + CHUNK - 1) // CHUNK):
                if not is_same(text, &model[0], chunk * CHUNK, width):
                    # All cells are looked up first, so that no lookup waits for a count to be stored.
                    size = min(<Py_ssize_t>CHUNK, width - chunk * CHUNK)
                    for i in range(size):
                        cells[i] = slot[chunk * CHUNK + i] * states + code[text[chunk * CHUNK + i]]
                    for i in range(size):
                        if cells[i] >= states:
                            table[cells[i]] += weight
