import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t
from libc.stdlib cimport free, malloc

from seqentropy._support._vector cimport vectorized_void

cdef enum:
    MOST_AXES = 32
    LANES = 32  # templates that are compared at once
    SMALL_CELL = 40  # templates in a cell that is not worth a visit of its own
    SHORT_RUN = 4096  # templates that may go unsplit
    FEW_PAIRS = 1 << 18  # not worth splitting
    LONG_JOB = 1 << 15  # templates, from which Ctrl-C is checked for


cdef struct Span:
    Py_ssize_t first, end


cdef struct Search:
    # Each has a row for every axis, and a column for every template.
    const int32_t* ranks
    const int32_t* reaches
    const int32_t* cells
    Py_ssize_t stride, length, first
    bint only_total
    int[MOST_AXES] sides  # whether the others' cell is below (-1), the same (0) or above (1)
    int32_t* counts


def count_matches(
    const int32_t[:, :, ::1] templates, Py_ssize_t length, Py_ssize_t first, Py_ssize_t end, bint only_total
):
    counts = np.zeros(end - first, np.int32)
    cdef int32_t[::1] out = counts
    cdef Search search
    search.ranks, search.reaches, search.cells = &templates[0, 0, 0], &templates[1, 0, 0], &templates[2, 0, 0]
    search.stride, search.length, search.first = templates.shape[2], length, first
    search.only_total, search.counts = only_total, &out[0]
    with nogil:
        visit_cells(&search, span(first, end), span(0, search.stride), 0, False)
    return counts


cdef inline Span span(Py_ssize_t first, Py_ssize_t end) noexcept nogil:
    cdef Span made
    made.first, made.end = first, end
    return made


cdef int visit_cells(Search* search, Span own, Span others, Py_ssize_t axis, bint doubled) except -1 nogil:
    """Split two runs of templates by their cells on this axis, and pair the neighbouring parts."""
    cdef Span part, near
    cdef int32_t cell
    cdef int side
    cdef const int32_t* cells = search.cells + axis * search.stride
    # `own` has no say: a run that meets itself may be shared between calls, which must agree.
    if axis == search.length or others.end - others.first <= min(
        <Py_ssize_t>SHORT_RUN, SMALL_CELL * <Py_ssize_t>(cells[others.end - 1] - cells[others.first] + 1)
    ):
        return compare_runs(search, own, others, axis, doubled)
    while own.first < own.end:
        cell = cells[own.first]
        part = span(own.first, cell_start(cells, own, cell + 1))
        near.end = others.first = cell_start(cells, others, cell - 1)
        for side in range(-1, 2):
            near = span(near.end, cell_start(cells, span(near.end, others.end), cell + side + 1))
            # For a total, a pair of different cells is visited from one side, and counts twice.
            if near.first < near.end and (side >= 0 or doubled or not search.only_total):
                search.sides[axis] = side
                visit_cells(search, part, near, axis + 1, doubled or (search.only_total and side > 0))
        own.first = part.end
    return 0


cdef inline Py_ssize_t cell_start(const int32_t* cells, Span run, int32_t cell) noexcept nogil:
    cdef Py_ssize_t half, size = run.end - run.first
    while size > 1:
        half = size >> 1
        run.first += half * (cells[run.first + half] < cell)
        size -= half
    return run.first + (size > 0 and cells[run.first] < cell)


cdef struct Tests:
    # Two templates match if, in every row, the other's value is at most this one's limit.
    # A last row of `limits` says which template each column is.
    int32_t* limits
    int32_t* values
    int32_t* spare
    Py_ssize_t rows, limits_stride, values_stride
    int32_t weight
    int32_t* counts


cdef int compare_runs(const Search* search, Span own, Span others, Py_ssize_t split_axes, bint doubled) except -1 nogil:
    """An axis needs no test within a cell, one between neighbours, and two if it was not split."""
    cdef Py_ssize_t[2 * MOST_AXES] axes
    cdef int32_t[2 * MOST_AXES] signs
    cdef Py_ssize_t axis, size = own.end - own.first, other_size = others.end - others.first
    cdef int32_t sign
    cdef const int32_t* cells
    cdef Tests tests
    tests.rows, tests.weight, tests.counts = 0, 1 + doubled, search.counts + (own.first - search.first)
    for axis in range(search.length):
        for sign in range(-1, 2, 2):
            if axis >= split_axes or search.sides[axis] == sign:
                axes[tests.rows], signs[tests.rows] = axis, sign
                tests.rows += 1
    tests.limits_stride, tests.values_stride = size + LANES, other_size
    tests.limits = <int32_t*>malloc(((tests.rows + 2) * (size + LANES + other_size)) * sizeof(int32_t))
    if not tests.limits:
        raise MemoryError
    tests.values = tests.limits + (tests.rows + 1) * tests.limits_stride
    tests.spare = tests.values + tests.rows * other_size
    fill_tests(&tests, search, own, others, axes, signs)
    try:
        if split_axes == search.length:
            return count_passing(&tests, span(0, size), span(0, other_size), 0)
        cells = search.cells + split_axes * search.stride
        return count_in_windows(&tests, cells + own.first, size, cells + others.first, other_size)
    finally:
        free(tests.limits)


cdef vectorized_void fill_tests(
    const Tests* tests, const Search* search, Span own, Span others, const Py_ssize_t* axes, const int32_t* signs
) noexcept nogil:
    """The higher of two values must be within the reach of the lower. Negating turns a test round."""
    cdef Py_ssize_t row, i
    cdef const int32_t* limits
    cdef const int32_t* values
    cdef int32_t sign
    for row in range(tests.rows):
        sign = signs[row]
        limits = (search.reaches if sign > 0 else search.ranks) + axes[row] * search.stride + own.first
        values = (search.ranks if sign > 0 else search.reaches) + axes[row] * search.stride + others.first
        for i in range(own.end - own.first):
            tests.limits[row * tests.limits_stride + i] = sign * limits[i]
        for i in range(others.end - others.first):
            tests.values[row * tests.values_stride + i] = sign * values[i]
    for i in range(own.end - own.first):
        tests.limits[tests.rows * tests.limits_stride + i] = i


cdef int count_in_windows(
    const Tests* tests, const int32_t* cells, Py_ssize_t size, const int32_t* other_cells, Py_ssize_t other_size
) noexcept nogil:
    """Runs that were not split on an axis are in the order of its cells, so most pairs need no test."""
    cdef Span part = span(0, 0), near = part
    while part.end < size:
        part = span(part.end, min(part.end + LANES, size))
        near.first = cell_start(other_cells, span(near.first, other_size), cells[part.first] - 1)
        near.end = cell_start(other_cells, span(near.end, other_size), cells[part.end - 1] + 2)
        test_every_pair(tests, part, near, 0)
    return 0


cdef int count_passing(Tests* tests, Span own, Span others, Py_ssize_t row) except -1 nogil:
    """Split at a value: high limits pass all low values in this row, and low limits no high ones."""
    cdef Py_ssize_t i, own_split, split, size = own.end - own.first, other_size = others.end - others.first
    cdef int32_t[2] limits, values
    cdef int32_t pivot
    if not size or not other_size:
        return 0
    if row == tests.rows:
        for i in range(own.first, own.end):
            tests.counts[tests.limits[row * tests.limits_stride + i]] += tests.weight * other_size
        return 0
    if size + other_size > LONG_JOB:
        with gil:
            PyErr_CheckSignals()
    extremes(tests.limits + row * tests.limits_stride, own, limits)
    extremes(tests.values + row * tests.values_stride, others, values)
    if values[0] > limits[1]:
        return 0
    if values[1] <= limits[0]:
        return count_passing(tests, own, others, row + 1)
    if size * other_size <= FEW_PAIRS or min(size, other_size) <= LANES:
        test_every_pair(tests, own, others, row)
        return 0
    pivot = (max(limits[0], values[0]) + min(limits[1], values[1])) >> 1
    own_split = partition(tests.limits, tests.limits_stride, tests.rows + 1, own, row, pivot, tests.spare)
    split = partition(tests.values, tests.values_stride, tests.rows, others, row, pivot + 1, tests.spare)
    count_passing(tests, span(own.first, own_split), span(others.first, split), row)
    count_passing(tests, span(own_split, own.end), span(split, others.end), row)
    return count_passing(tests, span(own_split, own.end), span(others.first, split), row + 1)


cdef vectorized_void extremes(const int32_t* row, Span columns, int32_t* out) noexcept nogil:
    cdef int32_t low = row[columns.first], high = low
    cdef Py_ssize_t i
    for i in range(columns.first, columns.end):
        low, high = min(low, row[i]), max(high, row[i])
    out[0], out[1] = low, high


cdef Py_ssize_t partition(
    int32_t* table, Py_ssize_t stride, Py_ssize_t rows, Span columns, Py_ssize_t key_row, int32_t pivot, int32_t* misplaced
) noexcept nogil:
    """Move the columns whose key is below the pivot to the front, and return where they end.

    No branch depends on a key, since it would be mispredicted half the time.
    """
    cdef const int32_t* keys = table + key_row * stride
    cdef int32_t* cells
    cdef Py_ssize_t i, j, row, split, found = 0
    cdef int32_t below = 0
    cdef bint[4] is_misplaced
    for i in range(columns.first, columns.end):
        below += keys[i] < pivot
    split = columns.first + below
    for i in range(columns.first, columns.end, 4):
        for j in range(4):
            is_misplaced[j] = ((keys[i + j] < pivot) != (i + j < split)) & (i + j < columns.end)
        for j in range(4):
            misplaced[found] = i + j
            found += is_misplaced[j]
    found >>= 1
    for row in range(rows):
        cells = table + row * stride
        for i in range(found):
            cells[misplaced[i]], cells[misplaced[found + i]] = cells[misplaced[found + i]], cells[misplaced[i]]
    return split


cdef vectorized_void test_every_pair(const Tests* tests, Span own, Span others, Py_ssize_t row) noexcept nogil:
    # With a constant number of rows, the compiler keeps the lanes in registers.
    if tests.rows - row == 1:
        test_rows(tests, own, others, row, 1)
    elif tests.rows - row == 2:
        test_rows(tests, own, others, row, 2)
    elif tests.rows - row == 3:
        test_rows(tests, own, others, row, 3)
    elif tests.rows - row == 4:
        test_rows(tests, own, others, row, 4)
    elif tests.rows - row == 5:
        test_rows(tests, own, others, row, 5)
    else:
        test_rows(tests, own, others, row, tests.rows - row)


cdef inline void test_rows(
    const Tests* tests, Span own, Span others, Py_ssize_t first_row, Py_ssize_t rows
) noexcept nogil:
    """Lanes past the end of `own` read the padding or their neighbours, and are not reported."""
    cdef int32_t[LANES] passed, fails
    cdef Py_ssize_t j, row, lane, first = own.first
    cdef const int32_t* values = tests.values + first_row * tests.values_stride
    cdef const int32_t* names = tests.limits + tests.rows * tests.limits_stride
    cdef const int32_t* limits
    while first < own.end:
        limits = tests.limits + first_row * tests.limits_stride + first
        for lane in range(LANES):
            passed[lane] = others.end - others.first
        for j in range(others.first, others.end):
            for lane in range(LANES):
                fails[lane] = -<int32_t>(values[j] > limits[lane])
            for row in range(1, rows):
                for lane in range(LANES):
                    fails[lane] |= -<int32_t>(
                        values[row * tests.values_stride + j] > limits[row * tests.limits_stride + lane]
                    )
            for lane in range(LANES):
                passed[lane] += fails[lane]
        for lane in range(min(<Py_ssize_t>LANES, own.end - first)):
            tests.counts[names[first + lane]] += tests.weight * passed[lane]
        first += LANES
