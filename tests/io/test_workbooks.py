import math

import openpyxl
import pytest
from clean_table import TABLE, columns_of

import seqentropy as se
from support import near


def test_a_merged_cell_holds_for_all_that_it_covers(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["Doses"],
        ["host", "Given"],
        [None, "am", "pm"],
        ["pig", 1, 2],
        [None, 3],
        ["cow", 4, 5],
    ]
    for row in rows:
        book.active.append(row)
    for cells in ("A1:C1", "A2:A3", "B2:C2", "A4:A5", "B5:C5"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    expected = {"host": ["pig", "pig", "cow"], "am": [1, 3, 4], "pm": [2, 3, 5]}
    assert columns_of(tmp_path / "a.xlsx") == expected


def test_a_note_across_the_table_is_no_value_of_each_column(tmp_path):
    book = openpyxl.Workbook()
    for row in [["host", "dose"], ["pig", 1], ["cow", 2], ["hen", 3], ["Measured twice"]]:
        book.active.append(row)
    book.active.merge_cells("A5:B5")
    book.save(tmp_path / "a.xlsx")
    assert columns_of(tmp_path / "a.xlsx")["dose"] == near([1, 2, 3, math.nan])


def test_a_workbook_with_notes_in_front(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["See the next sheet"])
    sheet = book.create_sheet("doses")
    for row in [["Doses"], [], list(TABLE), *zip(*TABLE.values(), strict=True)]:
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    assert columns_of(tmp_path / "a.xlsx") == TABLE
    book.copy_worksheet(sheet)
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(se.InputError, match="`sheet"):
        columns_of(tmp_path / "a.xlsx")
    assert columns_of(tmp_path / "a.xlsx", sheet="Doses") == TABLE


def test_a_series_is_read_from_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["beat", "rr"], [1, 0.8], [2, 0.75], [3, 1]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert se.read_series(tmp_path / "a.xlsx", column="rr").tolist() == [0.8, 0.75, 1]
