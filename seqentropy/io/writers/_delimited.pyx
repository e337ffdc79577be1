import numpy as np

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.object cimport PyObject
from libc.math cimport fabs, isinf, isnan, llrint
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

cdef extern from "Python.h":
    bint PyUnicode_Check(PyObject* item)
    bint PyUnicode_IS_ASCII(PyObject* text)
    const char* PyUnicode_AsUTF8AndSize(PyObject* text, Py_ssize_t* size) except NULL

cdef enum:
    LONGEST_NUMBER = 32

cdef struct Bytes:
    const char* start
    Py_ssize_t size

cdef struct Text:
    Bytes bytes
    Bytes quote

cdef struct Column:
    Bytes before
    const int64_t* integers
    const double* reals
    const Text* texts

cdef double[16] POWERS_OF_TEN = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15]
cdef bytes DIGIT_PAIRS = b"".join([b"%02d" % pair for pair in range(100)])
cdef const char* digit_pairs = DIGIT_PAIRS


def format_rows(list arrays, list befores, bytes ending, tuple specials, list spellers, plain):
    cdef Py_ssize_t i, j, rows = len(arrays[0]), count = len(arrays)
    if rows == 0:
        return b""
    cdef Py_ssize_t room = rows * (sum(map(len, befores)) + len(ending))
    cdef Bytes end = view(ending)
    cdef Bytes[3] special
    for j in range(3):
        special[j] = view(specials[j])
    cdef const int64_t[::1] integers
    cdef const double[::1] reals
    cdef Py_ssize_t[:, ::1] texts
    cdef Column* columns = <Column*>malloc(count * sizeof(Column))
    cdef char* out
    cdef char[::1] buffer
    alive = []
    try:
        for j in range(count):
            columns[j] = Column(view(befores[j]), NULL, NULL, NULL)
            if arrays[j].dtype == object:
                texts = np.empty((rows, sizeof(Text) // sizeof(Py_ssize_t)), np.intp)
                alive.append(texts)
                room += spell(arrays[j], spellers[j], plain, <Text*>&texts[0, 0], alive)
                columns[j].texts = <Text*>&texts[0, 0]
            elif arrays[j].dtype.kind == "f":
                reals = np.ascontiguousarray(arrays[j], np.float64)
                alive.append(reals)
                columns[j].reals = &reals[0]
            else:
                integers = np.ascontiguousarray(arrays[j], np.int64)
                alive.append(integers)
                columns[j].integers = &integers[0]
        text = np.empty(room + rows * count * LONGEST_NUMBER, np.int8)
        buffer = text
        with nogil:
            out = &buffer[0]
            for i in range(rows):
                for j in range(count):
                    out = put(out, columns[j].before)
                    if columns[j].texts:
                        out = put(out, columns[j].texts[i].quote)
                        out = put(out, columns[j].texts[i].bytes)
                        out = put(out, columns[j].texts[i].quote)
                    elif columns[j].reals:
                        out = put_real(out, columns[j].reals[i], special)
                    else:
                        out = put_integer(out, columns[j].integers[i])
                out = put(out, end)
        return PyBytes_FromStringAndSize(&buffer[0], out - &buffer[0])
    finally:
        free(columns)


cdef inline Bytes view(bytes text):
    return Bytes(text, len(text))


cdef Py_ssize_t spell(items, speller, plain, Text* spelled, list alive) except -1:
    """Spell each item, once for a run of the same one, and return the bytes needed in all."""
    cdef char* first = <char*><size_t>items.__array_interface__["data"][0]
    cdef Py_ssize_t i, total = 0, stride = items.strides[0]
    cdef Bytes at_start = view(plain.at_start), anywhere = view(plain.anywhere)
    cdef Bytes quote = view(plain.quote)
    cdef PyObject* item
    cdef PyObject* previous = NULL
    cdef Text current
    for i in range(len(items)):
        item = (<PyObject**>(first + i * stride))[0]
        if item != previous:
            previous, current.quote = item, quote
            if not view_if_plain(item, at_start.start, anywhere.start, &current.bytes):
                alive.append(speller(<object>item))
                current.bytes, current.quote.size = view(alive[len(alive) - 1]), 0
        spelled[i] = current
        total += current.bytes.size + 2 * current.quote.size
    return total


cdef inline bint view_if_plain(
    PyObject* item, const char* at_start, const char* anywhere, Bytes* text
) except -1:
    cdef Py_ssize_t i
    cdef char is_plain
    if not (PyUnicode_Check(item) and PyUnicode_IS_ASCII(item)):
        return False
    text.start = PyUnicode_AsUTF8AndSize(item, &text.size)
    is_plain = at_start[<uint8_t>text.start[0]]
    for i in range(text.size):
        is_plain &= anywhere[<uint8_t>text.start[i]]
    return is_plain


cdef inline char* put(char* out, Bytes text) noexcept nogil:
    if text.size == 1:
        out[0] = text.start[0]
    elif text.size:
        memcpy(out, text.start, text.size)
    return out + text.size


cdef inline char* put_digits(char* out, uint64_t value, int digits) noexcept nogil:
    cdef int left = digits
    while left >= 2:
        left -= 2
        memcpy(out + left, digit_pairs + 2 * (value % 100), 2)
        value //= 100
    if left:
        out[0] = c"0" + value
    return out + digits


cdef inline char* put_integer(char* out, int64_t value) noexcept nogil:
    cdef uint64_t size = value, limit = 10
    cdef int digits = 1
    if value < 0:
        out[0], size = c"-", -size
        out += 1
    while size >= limit and digits < 19:
        digits, limit = digits + 1, limit * 10
    return put_digits(out, size, digits)


cdef inline char* put_real(char* out, double value, const Bytes* special) noexcept nogil:
    """Write six significant digits, and never fewer than the whole part has."""
    cdef double size = fabs(value)
    cdef int decimals = 9
    cdef uint64_t scaled, unit
    if size == 0:
        return put_integer(out, 0)
    if not 1e-4 <= size < 1e18:
        if isnan(value) or isinf(value):
            return put(out, special[0 if isnan(value) else 1 if value > 0 else 2])
        return out + snprintf(out, LONGEST_NUMBER, "%.6g", value)
    while decimals and size * POWERS_OF_TEN[decimals] >= 1e6:
        decimals -= 1
    scaled, unit = llrint(size * POWERS_OF_TEN[decimals]), <uint64_t>POWERS_OF_TEN[decimals]
    if value < 0:
        out[0] = c"-"
        out += 1
    out = put_integer(out, scaled // unit)
    if scaled % unit:
        out[0] = c"."
        out = put_digits(out + 1, scaled % unit, decimals)
        while (out - 1)[0] == c"0":
            out -= 1
    return out
