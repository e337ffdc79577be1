from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcmp

cdef enum:
    CHUNK = 32


def count_departures(
    const uint8_t[:, ::1] letters, const uint8_t[::1] model, const uint8_t[::1] codes,
    const int64_t[::1] weights, const int64_t[::1] groups, uint8_t gap, uint8_t end_gap,
    int64_t[:, :, ::1] counts,
):
    cdef Py_ssize_t row, i, j, size, first, last, width = letters.shape[1], states = counts.shape[2]
    cdef const uint8_t* text
    cdef const uint8_t* code = &codes[0]
    cdef uint8_t[CHUNK] coded
    cdef int64_t* table
    cdef int64_t weight
    with nogil:
        for row in range(letters.shape[0]):
            text, table, weight = &letters[row, 0], &counts[groups[row], 0, 0], weights[row]
            first, last = 0, width
            while first < last and code[text[first]] == gap:
                table[first * states + end_gap] += weight
                first += 1
            while first < last and code[text[last - 1]] == gap:
                last -= 1
                table[last * states + end_gap] += weight
            i = first
            while i < last:
                size = min(<Py_ssize_t>CHUNK, last - i)
                if size < CHUNK or memcmp(text + i, &model[i], CHUNK) != 0:
                    for j in range(size):
                        coded[j] = code[text[i + j]]
                    add_row(table + i * states, states, coded, size, weight)
                i += size
