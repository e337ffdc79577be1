import numpy as np

from libc.stdint cimport int16_t, int64_t, uint8_t
from libc.string cimport memset

from seqentropy._support._vector cimport vectorized_void
from seqentropy.alignment._counts cimport add_row
from seqentropy.alignment.sources._mates cimport Read, cigar_of, letters_of, qualities_of, read_at

cdef enum:
    GAP = 4
    MISSING = 5
    PHRED_OFFSET = 33
    NO_QUALITY = 255
    PAGE = 256

PAGE_SITES = PAGE

cdef uint8_t[PAGE] DELETION
memset(DELETION, c'-', PAGE)


cdef struct Run:
    # Symbols at consecutive positions. Those of a deletion have no letters, and one quality.
    int64_t start
    int64_t end
    const uint8_t* letters
    const uint8_t* qualities
    uint8_t quality


cdef class _Runs:
    """A read's runs in order, cut at the ends of the sequence."""

    cdef Run run
    cdef const uint8_t* cigar
    cdef const uint8_t* letters
    cdef const uint8_t* qualities
    cdef Py_ssize_t used, size
    cdef int64_t position, length

    cdef int begin(self, const Read* read) except -1:
        self.position, self.cigar, self.used = read.start, cigar_of(read), 0
        self.letters, self.size = letters_of(read), read.letter_count
        self.qualities = qualities_of(read) if read.has_qualities else NULL
        return self.advance()

    cdef int advance(self) except -1:
        """Go to the next run. After the last, `run` is empty and lies past the sequence."""
        cdef uint8_t kind
        cdef int64_t count
        cdef Run* run = &self.run
        while self.cigar[0]:
            count = 0
            while c'0' <= self.cigar[0] <= c'9':
                count, self.cigar = 10 * count + self.cigar[0] - c'0', self.cigar + 1
            kind, self.cigar = self.cigar[0], self.cigar + 1
            run.start, run.end = self.position, min(self.position + count, self.length)
            run.letters, run.qualities, run.quality = NULL, NULL, NO_QUALITY
            if kind in b"M=X":
                run.letters = self.letters + self.used
                run.qualities = self.qualities + self.used if self.qualities else NULL
            elif self.used == self.size:
                run.quality = 0
            elif self.qualities:
                run.quality = self.qualities[self.used] - PHRED_OFFSET
            self.used += count if kind in b"M=XIS" else 0
            self.position += count if kind in b"M=XDN" else 0
            if self.used > self.size:
                raise ValueError("a CIGAR is longer than its read")
            if kind in b"M=XD" and run.start < run.end:
                return 0
        return self.finish()

    cdef int finish(self) noexcept:
        self.run.start = self.run.end = self.length
        return 0

    cdef int skip(self, int64_t count) except -1:
        self.run.start += count
        if self.run.start == self.run.end:
            return self.advance()
        self.run.letters += count if self.run.letters else 0
        self.run.qualities += count if self.run.qualities else 0
        return 0


cdef inline const uint8_t* symbols_of(Run run) noexcept:
    return run.letters if run.letters else &DELETION[0]


cdef inline void copy_qualities(Run run, int64_t count, uint8_t* qualities) noexcept:
    cdef int64_t i
    if run.qualities:
        for i in range(count):
            qualities[i] = run.qualities[i] - PHRED_OFFSET
    else:
        memset(qualities, run.quality, count)


cdef inline uint8_t state_of(uint8_t symbol, bint is_trusted) noexcept:
    """Comparisons can be vectorised, where a table cannot."""
    cdef uint8_t state = MISSING
    state -= (MISSING - 0) * (symbol == c'A') + (MISSING - 1) * (symbol == c'C')
    state -= (MISSING - 2) * (symbol == c'G') + (MISSING - 3) * (symbol == c'T')
    state -= (MISSING - GAP) * (symbol == c'-')
    return state if is_trusted else MISSING


cdef vectorized_void read_one(Run run, int64_t count, uint8_t least, uint8_t* states) noexcept:
    cdef const uint8_t* symbols = symbols_of(run)
    cdef uint8_t[PAGE] qualities
    cdef int64_t i
    copy_qualities(run, count, qualities)
    for i in range(count):
        states[i] = state_of(symbols[i], qualities[i] >= least)


cdef vectorized_void read_both(Run one, Run other, int64_t count, uint8_t least, uint8_t* states) noexcept:
    """Equal symbols add their qualities. Of different ones the better stands, with 4/5 of its own."""
    cdef const uint8_t* symbols = symbols_of(one)
    cdef const uint8_t* other_symbols = symbols_of(other)
    cdef uint8_t[PAGE] qualities, other_qualities
    cdef uint8_t symbol, other_symbol
    cdef int16_t first, second
    cdef bint sum_passes, better_passes
    cdef int64_t i
    copy_qualities(one, count, qualities)
    copy_qualities(other, count, other_qualities)
    for i in range(count):
        symbol, other_symbol = symbols[i], other_symbols[i]
        first, second = qualities[i], other_qualities[i]
        sum_passes = (symbol == other_symbol) & (first + second >= least)
        better_passes = (first != second) & (4 * max(first, second) >= 5 * least)
        states[i] = state_of(symbol if first > second else other_symbol, sum_passes | better_passes)


cdef class Tally:
    """Takes each row's states in order of position, at most a page of them at a time."""

    cdef int add(self, int64_t start, const uint8_t* states, int64_t count) except -1:
        return 0

    cdef int end_row(self) except -1:
        return 0


def count_rows(bytearray rows, Tally tally, int64_t length, uint8_t min_quality):
    cdef _Runs left = _Runs(), right = _Runs(), first, second
    cdef uint8_t[PAGE] states
    cdef int64_t start, count
    cdef Py_ssize_t offset = 0
    cdef const Read* read
    left.length = right.length = length
    while offset < len(rows):
        read = read_at(rows, offset)
        left.begin(read)
        right.finish()
        if read.mate_follows:
            offset += read.size
            read = read_at(rows, offset)
            right.begin(read)
        offset += read.size
        while True:
            first, second = (left, right) if left.run.start <= right.run.start else (right, left)
            start = first.run.start
            if start == length:
                break
            count = min(first.run.end - start, PAGE - start % PAGE)
            if second.run.start == start:
                count = min(count, second.run.end - start)
                read_both(first.run, second.run, count, min_quality, states)
                second.skip(count)
            else:
                count = min(count, second.run.start - start)
                read_one(first.run, count, min_quality, states)
            first.skip(count)
            tally.add(start, states, count)
        tally.end_row()


cdef class BaseTally(Tally):
    cdef readonly dict pages
    cdef _Page page
    cdef int64_t number

    def __init__(self):
        self.pages, self.number = {}, -1

    cdef int add(self, int64_t start, const uint8_t* states, int64_t count) except -1:
        if start // PAGE != self.number:
            self.number = start // PAGE
            if self.number not in self.pages:
                self.pages[self.number] = _Page()
            self.page = self.pages[self.number]
        add_row(&self.page.view[start % PAGE, 0], MISSING + 1, states, count, 1)
        return 0


cdef class _Page:
    """Holds a view, since making one of an array takes longer than counting a read."""

    cdef readonly object counts
    cdef int64_t[:, ::1] view

    def __init__(self):
        self.view = self.counts = np.zeros((PAGE, MISSING + 1), np.int64)


cdef class TripletTally(Tally):
    cdef readonly object counts
    cdef int64_t[:, ::1] view
    cdef const int64_t[::1] positions, places
    cdef const uint8_t[::1] flips
    cdef uint8_t[::1] bases, is_touched
    cdef int64_t[::1] touched
    cdef Py_ssize_t touches

    def __init__(self, columns, flips):
        places = np.argsort(columns, axis=None)
        self.places, self.positions, self.flips = places, columns.ravel()[places], flips
        self.view = self.counts = np.zeros((len(columns), 66), np.int64)
        self.bases = np.full(columns.size, MISSING, np.uint8)
        self.is_touched = np.zeros(len(columns), np.uint8)
        self.touched = np.zeros(len(columns), np.int64)

    cdef int add(self, int64_t start, const uint8_t* states, int64_t count) except -1:
        cdef Py_ssize_t i = 0, high = self.positions.shape[0], middle, codon
        while i < high:
            middle = (i + high) // 2
            i, high = (middle + 1, high) if self.positions[middle] < start else (i, middle)
        while i < self.positions.shape[0] and self.positions[i] < start + count:
            self.bases[self.places[i]] = states[self.positions[i] - start]
            codon = self.places[i] // 3
            if not self.is_touched[codon]:
                self.is_touched[codon], self.touched[self.touches] = True, codon
                self.touches += 1
            i += 1
        return 0

    cdef int end_row(self) except -1:
        cdef Py_ssize_t i, codon
        cdef uint8_t* base
        for i in range(self.touches):
            codon = self.touched[i]
            base = &self.bases[3 * codon]
            if (base[0] | base[1] | base[2]) < GAP:
                self.view[codon, (base[0] << 4 | base[1] << 2 | base[2]) ^ self.flips[codon]] += 1
            else:
                self.view[codon, 64 if base[0] == base[1] == base[2] == GAP else 65] += 1
            base[0] = base[1] = base[2] = MISSING
            self.is_touched[codon] = False
        self.touches = 0
        return 0
