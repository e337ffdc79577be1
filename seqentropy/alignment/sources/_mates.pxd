from libc.stdint cimport int64_t, uint8_t, uint64_t


cdef struct Read:
    # The name, the CIGAR, a zero, the letters and any qualities follow it in memory.
    int64_t start, end, size
    uint64_t hash
    int name_size, cigar_size, letter_count
    uint8_t is_paired, has_qualities, mate_follows, is_taken


cdef inline uint8_t* name_of(const Read* read) noexcept:
    return <uint8_t*>(read + 1)


cdef inline uint8_t* cigar_of(const Read* read) noexcept:
    return name_of(read) + read.name_size


cdef inline uint8_t* letters_of(const Read* read) noexcept:
    return cigar_of(read) + read.cigar_size + 1


cdef inline uint8_t* qualities_of(const Read* read) noexcept:
    return letters_of(read) + read.letter_count


cdef inline Read* read_at(bytearray reads, Py_ssize_t offset) noexcept:
    return <Read*>(<char*>reads + offset)
