import numpy as np

from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_Decode, PyUnicode_FindChar
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

from seqentropy._support._vector cimport byte_of, eight_bytes, only_bases, vectorized_void

cdef enum:
    STRETCH = 256


def take_entries(entries, Py_ssize_t room, Py_ssize_t overhead):
    cdef list titles = [], sequences = []
    cdef str title, sequence
    for entry in entries:
        title, sequence = str(entry[0]), str(entry[1])
        if title and (title[0].isspace() or title[len(title) - 1].isspace()):
            title = title.strip()
        titles.append(title)
        sequences.append(sequence)
        room -= len(title) + len(sequence) + overhead
        if room <= 0:
            break
    return titles, sequences


def split_lines(str text):
    cdef list lines = []
    cdef Py_ssize_t end, start = 0, size = len(text)
    while start < size:
        end = PyUnicode_FindChar(text, c"\n", start, size, 1)
        end = size if end < 0 else end
        if end > start:
            lines.append(text[start:end])
        start = end + 1
    return lines


def first_words(list titles):
    cdef list words = []
    cdef str title
    cdef Py_ssize_t start, end, size
    for item in titles:
        title = str(item) if item else ""
        start, size = 0, len(title)
        while start < size and is_separator(title[start]):
            start += 1
        end = start
        while end < size and not is_separator(title[end]):
            end += 1
        words.append(title if end - start == size else title[start:end])
    return words


cdef inline bint is_separator(Py_UCS4 character) noexcept:
    # NCBI joins the headers of identical sequences with a control character.
    return character <= 32 or (character > 127 and character.isspace())


def decode_spans(const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] lengths, str encoding):
    # NULL means UTF-8, and saves looking the name up for each read.
    cdef const char* codec = NULL if encoding == "utf-8" else PyUnicode_AsUTF8AndSize(encoding, NULL)
    cdef Py_ssize_t i
    return [
        PyUnicode_Decode(<char*>&text[0] + starts[i], lengths[i], <char*>codec, "surrogateescape")
        for i in range(starts.shape[0])
    ]


def pack_spans(const uint8_t[::1] text, const int64_t[::1] starts, const int64_t[::1] lengths):
    cdef Py_ssize_t i, count = starts.shape[0]
    letters, offsets, seen = np.empty(np.sum(lengths) + 1, np.uint8), np.zeros(count + 1, np.int64), np.zeros(256, np.uint8)
    cdef uint8_t[::1] out = letters, seen_view = seen
    cdef int64_t[::1] ends = offsets
    with nogil:
        for i in range(count):
            memcpy(&out[ends[i]], &text[starts[i]], lengths[i])
            ends[i + 1] = ends[i] + lengths[i]
        note_bytes(&out[0], ends[count], &seen_view[0])
    return letters[: offsets[count]], offsets, seen


def pack(list texts, const uint8_t[::1] keep):
    cdef Py_ssize_t i, size, count = len(texts), total = 0
    cdef size_t[::1] addresses = np.empty(count, np.uintp)
    cdef Py_ssize_t[::1] sizes = np.empty(count, np.intp)
    for i in range(count):
        addresses[i] = <size_t>PyUnicode_AsUTF8AndSize(texts[i], &size)
        sizes[i] = size
        total += size

    letters, offsets, seen = np.empty(total + 1, np.uint8), np.zeros(count + 1, np.int64), np.zeros(256, np.uint8)
    cdef uint8_t[::1] out = letters, seen_view = seen
    cdef int64_t[::1] ends = offsets
    with nogil:
        for i in range(count):
            ends[i + 1] = ends[i] + join_lines(<const uint8_t*>addresses[i], sizes[i], &out[ends[i]])
        note_bytes(&out[0], ends[count], &seen_view[0])
    if (seen > keep).any():
        with nogil:
            squeeze(&out[0], &ends[1], count, &keep[0])
    return letters[: offsets[count]], offsets, seen


cdef inline Py_ssize_t join_lines(const uint8_t* text, Py_ssize_t size, uint8_t* out) noexcept nogil:
    cdef Py_ssize_t line, kept = 0
    cdef const uint8_t* line_break
    while size > 0:
        line_break = <const uint8_t*>memchr(text, c"\n", size)
        line = line_break - text if line_break else size
        memcpy(out + kept, text, line)
        text, size, kept = text + line + 1, size - line - 1, kept + line
    return kept


cdef vectorized_void note_bytes(const uint8_t* text, Py_ssize_t size, uint8_t* seen) noexcept nogil:
    cdef Py_ssize_t i, start = 0
    cdef uint64_t eight
    cdef int lane
    while start + STRETCH <= size:
        if not (seen[c"A"] & seen[c"C"] & seen[c"G"] & seen[c"T"] and only_bases(text + start, STRETCH)):
            for i in range(STRETCH // 8):
                eight = eight_bytes(text + start + 8 * i)
                for lane in range(8):
                    seen[byte_of(eight, lane)] = 1
        start += STRETCH
    for i in range(start, size):
        seen[text[i]] = 1


cdef void squeeze(uint8_t* letters, int64_t* ends, Py_ssize_t count, const uint8_t* keep) noexcept nogil:
    cdef Py_ssize_t record, i = 0, kept = 0
    for record in range(count):
        while i < ends[record]:
            if keep[letters[i]]:
                letters[kept] = letters[i]
                kept += 1
            i += 1
        ends[record] = kept
