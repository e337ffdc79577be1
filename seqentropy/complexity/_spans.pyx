import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcpy


def marked_runs(const uint8_t[::1] marks, const int64_t[::1] offsets):
    cdef Py_ssize_t count
    cdef const uint8_t* first = &marks[0] if marks.shape[0] else NULL
    with nogil:
        count = list_runs(first, &offsets[0], offsets.shape[0] - 1, NULL)
    found = np.empty((count, 3), np.int64)
    cdef int64_t[:, ::1] runs
    if count:
        runs = found
        with nogil:
            list_runs(first, &offsets[0], offsets.shape[0] - 1, &runs[0, 0])
    return found


cdef Py_ssize_t list_runs(const uint8_t* marks, const int64_t* offsets, Py_ssize_t records, int64_t* out) noexcept nogil:
    """Count the runs, and write them too unless `out` is null."""
    cdef Py_ssize_t record, start, end, count = 0
    for record in range(records):
        end = offsets[record]
        while (start := find(marks, end, offsets[record + 1], 1)) < offsets[record + 1]:
            end = find(marks, start, offsets[record + 1], 0)
            if out:
                out[3 * count], out[3 * count + 1], out[3 * count + 2] = record, start - offsets[record], end - offsets[record]
            count += 1
    return count


cdef inline Py_ssize_t find(const uint8_t* marks, Py_ssize_t start, Py_ssize_t end, int mark) noexcept nogil:
    cdef const uint8_t* found = <const uint8_t*>memchr(marks + start, mark, end - start) if start < end else NULL
    return found - marks if found else end


def translated(const uint8_t[::1] letters, const int64_t[::1] offsets, const int64_t[:, ::1] runs, bytes table):
    copy = np.empty(letters.shape[0], np.uint8)
    cdef uint8_t[::1] out = copy
    cdef const uint8_t* entries = table
    cdef Py_ssize_t run, i
    with nogil:
        if letters.shape[0]:
            memcpy(&out[0], &letters[0], letters.shape[0])
        for run in range(runs.shape[0]):
            for i in range(offsets[runs[run, 0]] + runs[run, 1], offsets[runs[run, 0]] + runs[run, 2]):
                out[i] = entries[letters[i]]
    return copy


def sum_by_record(const uint8_t[::1] letters, const int64_t[::1] offsets, const uint8_t[::1] table):
    sums = np.empty(offsets.shape[0] - 1, np.int64)
    cdef int64_t[::1] out = sums
    cdef Py_ssize_t record, i
    cdef int64_t total
    with nogil:
        for record in range(offsets.shape[0] - 1):
            total = 0
            for i in range(offsets[record], offsets[record + 1]):
                total += table[letters[i]]
            out[record] = total
    return sums


def first_mismatch(
    const uint8_t[::1] text, const int64_t[:] starts, const int64_t[:] ends,
    const uint8_t[::1] mate_text, const int64_t[:] mate_starts, const int64_t[:] mate_ends,
):
    cdef Py_ssize_t pair
    cdef const uint8_t* names = &text[0] if text.shape[0] else NULL
    cdef const uint8_t* mate_names = &mate_text[0] if mate_text.shape[0] else NULL
    for pair in range(starts.shape[0]):
        if not are_mates(
            names + starts[pair], ends[pair] - starts[pair], mate_names + mate_starts[pair], mate_ends[pair] - mate_starts[pair]
        ):
            return pair
    return None


cdef inline bint are_mates(const uint8_t* name, Py_ssize_t size, const uint8_t* other, Py_ssize_t other_size) noexcept nogil:
    cdef Py_ssize_t i = 0, shorter = min(size, other_size)
    while i < shorter and name[i] > c" " and name[i] == other[i]:
        i += 1
    if 0 < i < shorter and name[i] == c"1" and other[i] == c"2" and name[i - 1] in b"/._":
        i += 1
    return (i == size or name[i] <= c" ") and (i == other_size or other[i] <= c" ")
