import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from seqentropy._support._vector cimport byte_of, eight_bytes, prefetch

cdef enum:
    AT_ONCE = 256


cdef struct Reader:
    # Rolls letters into k-mers: numbers of k digits in base `size`.
    const uint8_t* codes
    uint64_t kmer, size, overflow
    int64_t k, residues


cdef inline Reader new_reader(const uint8_t* codes, uint64_t size, int64_t k) noexcept nogil:
    cdef Reader reader = Reader(codes, 0, size, 1, k, 0)
    for _ in range(k):
        reader.overflow *= size
    return reader


cdef inline bint read_letter(Reader* reader, const uint8_t* letter) noexcept nogil:
    """Take one more letter, and say whether it ends a k-mer that holds residues alone."""
    cdef uint64_t change = reader.codes[letter[0]]
    if change >= reader.size:
        reader.kmer = reader.residues = 0
        return False
    if reader.residues >= reader.k:
        change -= reader.codes[(letter - reader.k)[0]] * reader.overflow
    reader.kmer = reader.kmer * reader.size + change
    reader.residues += 1
    return reader.residues >= reader.k


cdef inline uint64_t scrambled(uint64_t kmer) noexcept nogil:
    kmer = (kmer ^ (kmer >> 31)) * 0x9E3779B97F4A7C15ULL
    kmer = (kmer ^ (kmer >> 29)) * 0x9E3779B97F4A7C15ULL
    return kmer ^ (kmer >> 32)


cdef struct Counter:
    # A slot holds an index into `kmers`. Those before `first` belong to earlier spans and count
    # as empty, so the table is never cleared.
    int32_t* table
    uint64_t mask
    uint64_t* kmers
    int64_t* counts
    Py_ssize_t first, used


cdef inline void count_kmer(Counter* counter, uint64_t kmer, uint64_t slot) noexcept nogil:
    cdef int32_t index = counter.table[slot]
    while index >= counter.first and counter.kmers[index] != kmer:
        slot = (slot + 1) & counter.mask
        index = counter.table[slot]
    if index >= counter.first:
        counter.counts[index] += 1
    else:
        counter.table[slot], counter.kmers[counter.used], counter.counts[counter.used] = counter.used, kmer, 1
        counter.used += 1


def count_kmers(
    const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths,
    const uint8_t[::1] codes, uint64_t size, int64_t k, uint64_t part=0, uint64_t parts=1,
):
    cdef uint64_t possible = int(size) ** int(k)
    most = np.minimum(lengths, possible) // parts + 1
    if parts > 1:
        most += most // 4 + 4096  # the parts are only nearly equal
    cdef Py_ssize_t room = most.sum(), slots = 1 << (3 * int(most.max(initial=1)) // 2 + AT_ONCE).bit_length()
    cdef bint direct = possible <= <uint64_t>slots

    all_kmers, all_counts = np.empty(room + AT_ONCE, np.uint64), np.empty(room + AT_ONCE, np.int64)
    distinct = np.zeros(len(starts), np.int64)
    cdef uint64_t[::1] kmers = all_kmers
    cdef int64_t[::1] counts = all_counts, found = distinct
    cdef int32_t[::1] table = np.full(slots, -1, np.int32)
    cdef Counter counter = Counter(&table[0], slots - 1, &kmers[0], &counts[0], 0, 0)
    cdef uint64_t[AT_ONCE] waiting, places
    cdef Py_ssize_t span, at, end, i, ready
    cdef Reader reader

    with nogil:
        for span in range(starts.shape[0]):
            reader, counter.first = new_reader(&codes[0], size, k), counter.used
            at, end = starts[span], starts[span] + lengths[span]
            while at < end:
                # K-mers wait in a short queue while their slots are fetched from memory.
                ready = 0
                while at < end and ready < AT_ONCE:
                    if read_letter(&reader, &letters[at]):
                        if parts == 1 or (scrambled(reader.kmer) >> 40) * parts >> 24 == part:
                            waiting[ready] = reader.kmer
                            places[ready] = reader.kmer if direct else scrambled(reader.kmer) & counter.mask
                            prefetch(counter.table + places[ready])
                            ready += 1
                    at += 1
                for i in range(ready):
                    count_kmer(&counter, waiting[i], places[i])
                if counter.used > room:
                    raise MemoryError
            found[span] = counter.used - counter.first
    return all_kmers[: counter.used], all_counts[: counter.used], distinct


def count_densely(
    const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths,
    const uint8_t[::1] codes, uint64_t size, int64_t k,
):
    table = np.zeros((starts.shape[0], int(size) ** int(k) + 1), np.int64)
    cdef int64_t[:, ::1] counts = table
    cdef int64_t* own
    cdef int32_t[AT_ONCE + 4] numbers
    cdef int32_t[4] four
    cdef Py_ssize_t span, at, end, i, j, ready
    cdef Reader reader
    with nogil:
        for span in range(starts.shape[0]):
            reader, own = new_reader(&codes[0], size, k), &counts[span, 0]
            at, end = starts[span], starts[span] + lengths[span]
            while at < end:
                ready = min(<Py_ssize_t>AT_ONCE, end - at)
                number_short(&reader, &letters[at], ready, numbers)
                for j in range(4):
                    numbers[ready + j] = 0
                for i in range((ready + 3) // 4):
                    for j in range(4):  # see _vector.pxd for why these come first
                        four[j] = numbers[4 * i + j]
                    for j in range(4):
                        own[four[j]] += 1
                at += ready
    return table[:, 1:]


cdef inline void number_short(Reader* shared, const uint8_t* letters, Py_ssize_t size, int32_t* numbers) noexcept nogil:
    """Number the k-mer that ends at each letter from 1, or give it 0."""
    cdef Reader reader = shared[0]
    cdef Py_ssize_t i, lane
    cdef uint64_t eight
    if reader.k == 1:
        for i in range(size // 8):
            eight = eight_bytes(letters + 8 * i)
            for lane in range(8):
                numbers[8 * i + lane] = reader.codes[byte_of(eight, lane)]
        for i in range(size - size % 8, size):
            numbers[i] = reader.codes[letters[i]]
        for i in range(size):
            numbers[i] = numbers[i] + 1 if numbers[i] < <int32_t>reader.size else 0
    else:
        for i in range(size):
            numbers[i] = reader.kmer + 1 if read_letter(&reader, letters + i) else 0
    shared[0] = reader


def number_kmers(const uint8_t[::1] letters, const uint8_t[::1] codes, uint64_t size, int64_t k):
    cdef Py_ssize_t i, length = letters.shape[0]
    # Offset by k - 1, so that the k-mer that ends at letter i can be stored under i.
    numbered = np.empty(length + k, np.int32)
    cdef int32_t[::1] numbers = numbered
    numbers[length:] = 0
    cdef Reader reader = new_reader(&codes[0], size, k)
    cdef uint64_t possible = reader.overflow
    if possible <= 1 << 16:
        if length:
            with nogil:
                number_short(&reader, &letters[0], length, &numbers[0])
        return numbered[k - 1 :], possible

    cdef Py_ssize_t slots = 1 << (2 * length).bit_length()
    cdef int32_t[::1] table = np.zeros(slots, np.int32)
    cdef uint64_t[::1] kmers = np.empty(length + 1, np.uint64)
    cdef int32_t distinct = 0
    cdef uint64_t slot
    with nogil:
        for i in range(length):
            numbers[i] = 0
            if read_letter(&reader, &letters[i]):
                slot = scrambled(reader.kmer) & (slots - 1)
                while table[slot] and kmers[table[slot]] != reader.kmer:
                    slot = (slot + 1) & (slots - 1)
                if not table[slot]:
                    distinct += 1
                    table[slot], kmers[distinct] = distinct, reader.kmer
                numbers[i] = table[slot]
    return numbered[k - 1 :], distinct
