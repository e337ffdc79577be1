import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t


def count_words(
    const uint8_t[::1] letters, const int64_t[::1] starts, const int64_t[::1] lengths,
    const uint8_t[::1] codes, uint64_t size, int64_t k, uint64_t part=0, uint64_t parts=1,
):
    cdef uint64_t possible = int(size) ** int(k)
    most = np.minimum(lengths, possible) // parts + 1
    if parts > 1:
        most += most // 4 + 4096  # the parts are only nearly equal
    cdef Py_ssize_t room = most.sum(), slots = 1 << (2 * int(most.max(initial=1))).bit_length()
    cdef bint direct = possible <= <uint64_t>slots

    all_words, all_counts = np.empty(room, np.uint64), np.empty(room, np.int64)
    distinct = np.zeros(len(starts), np.int64)
    cdef uint64_t[::1] words = all_words
    cdef int64_t[::1] counts = all_counts, found = distinct
    # A slot holds an index into `words`. Those of earlier spans count as empty, so the table is
    # never cleared.
    cdef int32_t[::1] table = np.full(slots, -1, np.int32)
    cdef Py_ssize_t span, i, first, used = 0
    cdef uint64_t slot
    cdef Reader reader

    with nogil:
        for span in range(starts.shape[0]):
            reader, first = new_reader(size, k), used
            for i in range(starts[span], starts[span] + lengths[span]):
                if not read_letter(&reader, &letters[i], &codes[0]):
                    continue
                slot = reader.word if direct else scrambled(reader.word) & (slots - 1)
                if parts > 1 and (scrambled(reader.word) >> 40) * parts >> 24 != part:
                    continue
                while table[slot] >= first and words[table[slot]] != reader.word:
                    slot = (slot + 1) & (slots - 1)
                if table[slot] >= first:
                    counts[table[slot]] += 1
                    continue
                if used == room:
                    raise MemoryError
                table[slot], words[used], counts[used] = used, reader.word, 1
                used += 1
            found[span] = used - first
    return all_words[:used], all_counts[:used], distinct


def number_words(const uint8_t[::1] letters, const uint8_t[::1] codes, uint64_t size, int64_t k):
    cdef Py_ssize_t i, length = letters.shape[0]
    # Offset by k - 1, so that the word that ends at letter i can be stored under i.
    numbered = np.zeros(length + k - 1, np.int32)
    cdef int32_t[::1] numbers = numbered
    cdef Reader reader = new_reader(size, k)
    possible = int(size) ** int(k)
    if possible <= 1 << 16:
        with nogil:
            for i in range(length):
                numbers[i] = reader.word + 1 if read_letter(&reader, &letters[i], &codes[0]) else 0
        return numbered[k - 1 :], possible

    cdef Py_ssize_t slots = 1 << (2 * length).bit_length()
    cdef int32_t[::1] table = np.zeros(slots, np.int32)
    cdef uint64_t[::1] words = np.empty(length + 1, np.uint64)
    cdef int32_t distinct = 0
    cdef uint64_t slot
    with nogil:
        for i in range(length):
            if read_letter(&reader, &letters[i], &codes[0]):
                slot = scrambled(reader.word) & (slots - 1)
                while table[slot] and words[table[slot]] != reader.word:
                    slot = (slot + 1) & (slots - 1)
                if not table[slot]:
                    distinct += 1
                    table[slot], words[distinct] = distinct, reader.word
                numbers[i] = table[slot]
    return numbered[k - 1 :], distinct
