import numpy as np

from cpython.bytearray cimport PyByteArray_Resize
from cpython.unicode cimport PyUnicode_1BYTE_DATA, PyUnicode_AsUTF8AndSize
from libc.stdint cimport uint32_t
from libc.string cimport memchr, memcmp, memcpy, memmove

cdef enum:
    WORD = 8  # each read starts at a multiple of this
    FEWEST_SLOTS = 64


def pack_reads(list reads, without_equals):
    cdef bytearray packed = bytearray()
    cdef str name, cigar, letters, qualities
    cdef const char* name_bytes
    cdef Py_ssize_t name_size, size
    cdef Read* read
    cdef tuple fields
    for fields in reads:
        name, start, end, cigar, letters, qualities = fields
        if memchr(PyUnicode_1BYTE_DATA(letters), c"=", len(letters)):
            letters = without_equals(fields)
        name_bytes = PyUnicode_AsUTF8AndSize(name or "", &name_size)
        size = sizeof(Read) + name_size + len(cigar) + 1 + 2 * len(letters)
        read = grow(packed, (size + WORD - 1) // WORD * WORD)
        read.start, read.end, read.hash = start, end, hash(name)
        read.name_size, read.cigar_size, read.letter_count = name_size, len(cigar), len(letters)
        read.is_paired, read.has_qualities = name is not None, qualities is not None
        read.mate_follows = read.is_taken = False
        memcpy(name_of(read), name_bytes, name_size)
        memcpy(cigar_of(read), PyUnicode_1BYTE_DATA(cigar), len(cigar) + 1)
        memcpy(letters_of(read), PyUnicode_1BYTE_DATA(letters), len(letters))
        if read.has_qualities:
            memcpy(qualities_of(read), PyUnicode_1BYTE_DATA(qualities), min(len(qualities), len(letters)))
    return packed


def split_by_name(bytearray reads, int shift, Py_ssize_t count):
    cdef bytearray single = bytearray()
    cdef list parts = [bytearray() for _ in range(count)]
    cdef Py_ssize_t offset = 0
    cdef const Read* read
    while offset < len(reads):
        read = read_at(reads, offset)
        offset += read.size
        append(parts[(read.hash >> shift % 64) % count] if read.is_paired else single, read)
    return single, parts


def last_start_and_end(bytearray reads):
    cdef Py_ssize_t offset = 0
    cdef int64_t start = 0, end = 0
    cdef const Read* read
    while offset < len(reads):
        read = read_at(reads, offset)
        offset += read.size
        start, end = max(start, read.start), max(end, read.end)
    return start, end


cdef class ReadsByName:
    """A hash table over packed reads, which a dict would scatter too widely for the cache."""

    cdef readonly bytearray reads
    cdef readonly Py_ssize_t names
    # Each slot has half of a name's hash, and one more than the word at which its last read starts.
    cdef uint32_t[:, ::1] slots

    def __init__(self):
        self.reads = bytearray()
        self.index(0)

    def pair(self, bytearray reads):
        cdef bytearray rows = bytearray()
        cdef Py_ssize_t offset = 0
        cdef const Read* read
        while offset < len(reads):
            read = read_at(reads, offset)
            offset += read.size
            if read.is_paired:
                self.meet_mate(read, rows)
            else:
                append(rows, read)
        return rows

    def take_ended(self, int64_t position):
        cdef bytearray rows = bytearray()
        cdef Py_ssize_t size, offset = 0, kept_size = 0, kept = 0
        cdef int64_t first_start = position
        cdef const Read* read
        while offset < len(self.reads):
            read = read_at(self.reads, offset)
            size = read.size
            offset += size
            if read.is_taken:
                continue
            if read.end < position:
                append(rows, read)
            else:
                first_start = min(first_start, read.start)
                memmove(read_at(self.reads, kept_size), read, size)
                kept_size, kept = kept_size + size, kept + 1
        PyByteArray_Resize(self.reads, kept_size)
        self.index(kept)
        return rows, first_start

    cdef int meet_mate(self, const Read* read, bytearray rows) except -1:
        cdef uint32_t* slot = self.slot_for(read)
        cdef Read* mate = self.read_in(slot) if slot[1] else NULL
        if mate and not mate.is_taken:
            append(rows, mate).mate_follows = mate.end >= read.start
            mate.is_taken = True
            if mate.end >= read.start:
                append(rows, read)
                return 0
        self.fill(slot, read, len(self.reads))
        append(self.reads, read)
        if 2 * self.names > self.slots.shape[0]:
            self.index(self.names)
        return 0

    cdef int index(self, Py_ssize_t names) except -1:
        """Make a new table, with room for twice as many names."""
        cdef Py_ssize_t offset = 0, size = FEWEST_SLOTS
        cdef const Read* read
        while size < 4 * names:
            size *= 2
        self.slots, self.names = np.zeros((size, 2), np.uint32), 0
        while offset < len(self.reads):
            read = read_at(self.reads, offset)
            if not read.is_taken:
                self.fill(self.slot_for(read), read, offset)
            offset += read.size
        return 0

    cdef uint32_t* slot_for(self, const Read* read) noexcept:
        """Find the slot of this name, or else the empty one that it would get."""
        cdef uint32_t half = read.hash >> 32, place = half
        cdef uint32_t* slot
        while True:
            slot = &self.slots[place & (self.slots.shape[0] - 1), 0]
            if not slot[1] or (slot[0] == half and have_one_name(self.read_in(slot), read)):
                return slot
            place += 1

    cdef Read* read_in(self, const uint32_t* slot) noexcept:
        return read_at(self.reads, <Py_ssize_t>(slot[1] - 1) * WORD)

    cdef void fill(self, uint32_t* slot, const Read* read, Py_ssize_t offset) noexcept:
        self.names += not slot[1]
        slot[0], slot[1] = read.hash >> 32, offset // WORD + 1


cdef inline bint have_one_name(const Read* one, const Read* other) noexcept:
    return one.name_size == other.name_size and not memcmp(name_of(one), name_of(other), one.name_size)


cdef Read* grow(bytearray reads, Py_ssize_t size) except NULL:
    cdef Py_ssize_t offset = len(reads)
    PyByteArray_Resize(reads, offset + size)
    read_at(reads, offset).size = size
    return read_at(reads, offset)


cdef Read* append(bytearray reads, const Read* read) except NULL:
    return <Read*>memcpy(grow(reads, read.size), read, read.size)
