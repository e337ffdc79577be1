"""Sequences in no format: bare letters, one sequence a line, or a column of a table."""

import csv
import itertools
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence

from seqentropy.alphabet import PROTEIN_ONLY
from seqentropy.errors import InputError, errors_in_file, quoted_list, warn
from seqentropy.io.entries import first_line
from seqentropy.io.formats import unknown_format
from seqentropy.io.streams import Text, decoding
from seqentropy.sequence.batch import Entry

_SAMPLE_LINES = 200
_MOST_TITLES = 10
_NARROWEST_WRAP = 50
# In wider tables, or in shorter cells, capitals with no heading are more likely codes such as CDS.
_MOST_UNNAMED_COLUMNS = 3
_SHORTEST_UNNAMED = 5

_LETTERS = re.compile(r"[A-Za-z*?.~#!$-]*")
_NUMBERED_LINE = re.compile(r"\s*+(\d*+)(\D*+)(\d*+)\s*")
_NUCLEOTIDES = re.compile(r"(?i)[ACGTUN.~-]{4,}")
_SEQUENCE_HEADING = re.compile(
    r"(?i)(?:.*[\s_.-])?(?:seq|sequence|peptide|epitope|barcode|cdr3|junction|oligo)s?(?:_aa|_nt)?"
)
# Above a list, these are headings too. In a wider table they may as well head names.
_LONE_HEADING = re.compile(r"(?i)(?:[cg]?dna|m?rna|protein|primer|motif|kmer|read)s?")
_NO_SEQUENCE = ("", "NA", "NaN", "nan", "N/A", "#N/A", "None", "NULL", "Sequence unavailable")
_ID_HEADING = re.compile(r"(?i)(?:.*[\s_.-])?(?:id|name|accession|entry)")


def plain_entries(text: Text, kind: str, column: str | None, *, aligned: bool) -> Iterator[Entry]:
    """Yield the one record of "letters", or each of "lines". For "plain", the layout decides."""
    with decoding(text.source), errors_in_file(text.source):
        lines = filter(str.strip, itertools.chain([_first_line(text)], text.stream))
        if kind == "letters":
            if letters := "".join(lines):
                yield "sequence", letters
            return
        sample = _skip_titles(list(itertools.islice(lines, _SAMPLE_LINES)), column)
        if kind == "plain" and _is_one_record(sample):
            sample += lines
            if _is_one_record(sample) and _should_join(text, sample, aligned):
                yield "sequence", "".join(sample)
                return
        if sample:
            yield from _table_entries(text, sample, lines, column, aligned=aligned)


def _skip_titles(lines: list[str], column: str | None) -> list[str]:
    """Skip any titles above the line that heads the sequences. That line alone is no record."""
    top = next((i for i, x in enumerate(lines[:_MOST_TITLES]) if _is_heading_line(x, column)), None)
    if top is None:
        return lines
    above = (cell for line in lines[:top] for cell in _cells(line, _separator([line])))
    if any(map(_could_be_data, above)):
        return lines
    return lines[top:] if len(lines) > 1 else []


def _is_heading_line(line: str, column: str | None) -> bool:
    cells = _cells(line, _separator([line]) or "\t")
    if column is not None and not str(column).isdecimal():
        return column in cells
    headings = list(filter(_SEQUENCE_HEADING.fullmatch, cells))
    has_data = any(_could_be_data(cell) for cell in cells if cell not in headings)
    return bool(headings) and not has_data and cells != ["PEPTIDE"]


def _could_be_data(cell: str) -> bool:
    return len(cell) >= _SHORTEST_UNNAMED and _is_spelled_as_letters(cell)


def _separator(lines: list[str]) -> str | None:
    """Return the mark between cells, or `None` for blanks."""
    mark = next((mark for mark in "\t,;" if mark in lines[0]), None)
    is_one_column = len(lines) > 1 and len(lines[1].split()) == 1  # its heading may hold blanks
    return mark or ("\t" if is_one_column else None)


def _should_join(text: Text, lines: list[str], aligned: bool) -> bool:
    """Wrapped letters that fill their last line could also be rows, which an alignment needs."""
    widths = {len(line.strip()) for line in lines}
    if len(lines) > 1 and len(widths) == 1 and len(lines[0].split()) == 1:
        reading = "taken as rows" if aligned else "joined into one sequence"
        doubt = f"{len(lines):,} lines of one width are {reading}."
        warn(
            f"{doubt} If each is a sequence, say so with `input_format='lines'`.", file=text.source
        )
        return not aligned
    if aligned:
        raise unknown_format(text, "an alignment")
    return True


def _first_line(text: Text) -> str:
    """Like `first_line`, but keep a leading tab, which stands for an empty heading."""
    line = first_line(text)
    had_tab = line and re.search(rf"(?m)^\t{re.escape(line[:200])}", text.head)
    return "\t" + line if had_tab else line


def _is_one_record(lines: Sequence[str]) -> bool:
    """Say whether these are the bare letters of one sequence: one line, numbered, or wrapped."""
    lettered = [line for line in lines if not "".join(line.split()).isdecimal()]
    lefts, groups, rights = [], [], []
    for line in lettered:
        parts = _NUMBERED_LINE.fullmatch(line)
        if not parts or not _LETTERS.fullmatch("".join(parts[2].split())):
            return False
        lefts.append(parts[1])
        groups.append(parts[2].split())
        rights.append(parts[3])
    if len(lettered) < len(lines):  # lines of numbers alone are a ruler
        return 2 * len(lettered) <= len(lines) + 1 and all(map(_is_evenly_grouped, groups))
    if len(groups) == 1:
        [words] = groups
        is_lower_case = "".join(words).islower() and _is_evenly_grouped(words)
        return len(words) == 1 or is_lower_case or all(map(_is_spelled_as_letters, words))
    widths = [sum(map(len, words)) for words in groups]
    if any(lefts) or any(rights):
        return _are_positions(lefts, widths[:-1]) or _are_positions(rights, widths[1:])
    return all(map(_is_evenly_grouped, groups)) and _is_wrapped(widths)


def _is_evenly_grouped(words: Sequence[str]) -> bool:
    return all(len(word) == len(words[0]) >= len(words[-1]) for word in words[:-1])


def _is_wrapped(widths: Sequence[int]) -> bool:
    return len(set(widths[:-1])) == 1 and widths[0] >= max(_NARROWEST_WRAP, widths[-1])


def _are_positions(numbers: Sequence[str], steps: Sequence[int]) -> bool:
    """Say whether the lines' numbers are positions, and so neither names nor counts."""
    if not all(numbers):
        return False
    return [int(b) - int(a) for a, b in itertools.pairwise(numbers)] == steps and steps[0] > 1


def _is_spelled_as_letters(word: str) -> bool:
    """Tell a sequence from a name or a heading, which has a small letter near its start."""
    is_word = re.match("[A-Z]?[a-z]", word) and not _NUCLEOTIDES.fullmatch(word)
    return bool(_LETTERS.fullmatch(word)) and not is_word


def _table_entries(
    text: Text, sample: list[str], later: Iterable[str], column: str | None, *, aligned: bool
) -> Iterator[Entry]:
    separator = _separator(sample)
    rows = [_cells(line, separator) for line in sample[:_SAMPLE_LINES]]
    is_even = len(set(map(len, rows))) == 1 or _is_heading_line(sample[0], column)
    candidates = _sequence_columns([x for x in rows if len(x) == len(rows[0])]) if is_even else []
    if column is None and not candidates:
        raise unknown_format(text, "an alignment" if aligned else "sequences")
    index, has_header = _choose_column(rows, candidates, column)
    if has_header and column is None and not _SEQUENCE_HEADING.fullmatch(rows[0][index]):
        if len(rows[0]) == 1 and _is_wrapped([len(row[0]) for row in rows[1:]]):
            raise unknown_format(text, "sequences")  # FASTA that lacks its '>'
        if not any(map(_ID_HEADING.fullmatch, rows[0])):
            first = sample[0].strip()[:40]
            warn(f"the first line, {first!r}, is taken as a header.", file=text.source)
    id_index = _id_column(rows, index, has_header)
    for number, line in enumerate(itertools.chain(sample[has_header:], later), 1):
        cells = _cells(line, separator)
        if len(cells) != len(rows[0]):
            raise InputError(
                f"the line that begins {line.strip()[:40]!r} has {len(cells)} cells, "
                f"but the first has {len(rows[0])}."
            )
        if separator is None and id_index == 0 and number > 1 and cells[0] == rows[has_header][0]:
            raise InputError(
                f"'{cells[0]}' comes again, as in the blocks of SELEX or PSI-BLAST, which are not "
                "read. Convert the file to FASTA, for example with HMMER's esl-reformat."
            )
        if any(cells):
            name = "" if id_index is None else cells[id_index]
            letters = "" if cells[index] in _NO_SEQUENCE else cells[index]
            if not _LETTERS.fullmatch(_ungrouped(letters)):
                problem = f"record '{name or number}' has {letters[:40]!r}, which is no sequence."
                raise InputError(problem)
            yield name or str(number), letters


def _id_column(rows: list[list[str]], sequences: int, has_header: bool) -> int | None:
    """Take the column that is headed as ids, or else the first filled one before the sequences."""
    headings, body = (rows[0], rows[1:]) if has_header else ([], rows)
    named = [i for i, name in enumerate(headings) if i != sequences and _ID_HEADING.fullmatch(name)]
    filled = (i for i in range(sequences) if any(len(row) > i and row[i] for row in body))
    return named[0] if named else next(filled, None)


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [cell.strip('"') for cell in line.split()]
    if '"' in line and len(line) < csv.field_size_limit():
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _sequence_columns(rows: list[list[str]]) -> list[int]:
    """Return the columns that are headed as sequences or, failing that, are spelled as such."""
    headed, spelled = [], []
    for index, (first, *others) in enumerate(zip(*rows, strict=True)):
        cells = [_ungrouped(cell) for cell in others or [first] if cell not in _NO_SEQUENCE]
        if not any(_LETTERS.fullmatch(cell) and re.search(r"\w", cell) for cell in cells):
            continue
        if others and _SEQUENCE_HEADING.fullmatch(first):
            headed.append(index)
        elif _are_sequences(cells, len(rows[0])):
            spelled.append(index)
    return headed or spelled


def _are_sequences(cells: list[str], columns: int) -> bool:
    """Judge a column with no heading. In a table, it needs bases or long words in capitals."""
    are_capitals = all(map(_is_spelled_as_letters, cells))
    if columns == 1:
        return are_capitals or all(cell.islower() and _LETTERS.fullmatch(cell) for cell in cells)
    if columns > _MOST_UNNAMED_COLUMNS or not are_capitals or cells[0] in ("TRUE", "FALSE"):
        return False
    is_long = statistics.median(map(len, cells)) >= _SHORTEST_UNNAMED
    return is_long or bool(_NUCLEOTIDES.fullmatch(cells[0]))


def _ungrouped(cell: str) -> str:
    """Join bases or capitals that are written in threes or tens, as on an order for primers."""
    joined = cell.replace(" ", "")
    is_grouped = joined != cell and _is_evenly_grouped(cell.split())
    return joined if is_grouped and (joined.isupper() or _NUCLEOTIDES.fullmatch(joined)) else cell


def _choose_column(
    rows: list[list[str]], candidates: list[int], column: str | None
) -> tuple[int, bool]:
    """Return the index of the sequences' column, and whether the first row is a header."""
    top = rows[0]
    if column is None:
        if len(candidates) > 1:
            choices = quoted_list(top[i] if _is_header(rows, i) else i + 1 for i in candidates)
            problem = f"several columns could hold the sequences: {choices}. Use `column`."
            raise InputError(problem)
        return candidates[0], _is_header(rows, candidates[0])
    if top.count(column) == 1:
        return top.index(column), True
    if str(column).isdecimal() and 1 <= int(column) <= len(top):
        return int(column) - 1, _is_header(rows, int(column) - 1)
    raise InputError(
        f"`column` must be a number up to {len(top)}, or a name that occurs once in the first "
        f"line ({quoted_list(name[:30] for name in top)}), not '{column}'."
    )


def _is_header(rows: list[list[str]], index: int) -> bool:
    """A heading is a usual one, or is not spelled like the sequences below it."""
    first, *cells = (row[index] for row in rows if len(row) > index)
    if not _LETTERS.fullmatch(first):
        return bool(cells)
    if _SEQUENCE_HEADING.fullmatch(first) and rows[0] != ["PEPTIDE"]:  # which is a peptide
        return True
    if cells and _LONE_HEADING.fullmatch(first):
        return True
    cells = [cell for cell in cells if cell not in _NO_SEQUENCE]
    if cells and all(map(_NUCLEOTIDES.fullmatch, cells)) and PROTEIN_ONLY.intersection(first):
        return len(cells) > 1 or not first.isupper()
    is_capitals = bool(cells) and all(map(_is_spelled_as_letters, cells))
    return is_capitals and not _is_spelled_as_letters(first)
