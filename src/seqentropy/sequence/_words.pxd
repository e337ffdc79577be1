from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef struct Reader:
    # Rolls letters into words: numbers of k digits in base `size`.
    uint64_t word, size, top
    int64_t k, residues


cdef inline Reader new_reader(uint64_t size, int64_t k) noexcept nogil:
    cdef Reader reader = Reader(0, size, 1, k, 0)
    for _ in range(k - 1):
        reader.top *= size
    return reader


cdef inline bint read_letter(Reader* reader, const uint8_t* letter, const uint8_t* codes) noexcept nogil:
    """Take one more letter, and say whether it ends a word that holds residues alone."""
    cdef uint8_t code = codes[letter[0]]
    if code >= reader.size:
        reader.word = reader.residues = 0
        return False
    if reader.residues >= reader.k:
        reader.word -= codes[letter[-reader.k]] * reader.top
    reader.word = reader.word * reader.size + code
    reader.residues += 1
    return reader.residues >= reader.k


cdef inline uint64_t scrambled(uint64_t word) noexcept nogil:
    word = (word ^ (word >> 31)) * 0x9E3779B97F4A7C15ULL
    word = (word ^ (word >> 29)) * 0x9E3779B97F4A7C15ULL
    return word ^ (word >> 32)
