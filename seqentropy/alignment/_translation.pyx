import numpy as np

from libc.stdint cimport int64_t, uint8_t


def read_triplets(
    const uint8_t[:, ::1] letters, const uint8_t[::1] codes,
    const int64_t[:, ::1] columns, const uint8_t[::1] flips,
):
    triplets = np.empty((letters.shape[0], columns.shape[0]), np.uint8)
    cdef uint8_t[:, ::1] out = triplets
    cdef Py_ssize_t row, codon
    cdef const uint8_t* text
    cdef uint8_t first, second, third
    with nogil:
        for row in range(letters.shape[0]):
            text = &letters[row, 0]
            for codon in range(columns.shape[0]):
                first = codes[text[columns[codon, 0]]]
                second = codes[text[columns[codon, 1]]]
                third = codes[text[columns[codon, 2]]]
                if (first | second | third) < 4:
                    out[row, codon] = (first << 4 | second << 2 | third) ^ flips[codon]
                elif first == second and second == third:
                    out[row, codon] = 60 + first
                else:
                    out[row, codon] = 65
    return triplets
