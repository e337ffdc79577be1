from libc.stdint cimport int64_t, uint8_t, uint64_t

from seqentropy._support._vector cimport eight_bytes

cdef enum:
    CHUNK = 16


def count_departures(
    const uint8_t[:, ::1] letters, const uint8_t[::1] model, const uint8_t[::1] codes,
    const int64_t[::1] weights, const int64_t[::1] groups, uint8_t gap, uint8_t end_gap,
    int64_t[:, :, ::1] counts,
):
    cdef Py_ssize_t row, i, j, first, last, width = letters.shape[1], states = counts.shape[2]
    cdef const uint8_t* text
    cdef const uint8_t* code = &codes[0]
    cdef uint8_t[CHUNK] coded
    cdef int64_t* table
    cdef int64_t weight
    cdef uint64_t differences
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
            while i + CHUNK <= last:
                differences = 0
                for j in range(CHUNK // 8):
                    differences |= eight_bytes(text + i + 8 * j) ^ eight_bytes(&model[i + 8 * j])
                if differences:  # what is skipped here, ColumnCounter.counts gives to the model's letter
                    for j in range(CHUNK):
                        coded[j] = code[text[i + j]]
                    add_row(table + i * states, states, coded, CHUNK, weight)
                i += CHUNK
            for j in range(i, last):
                table[j * states + code[text[j]]] += weight
