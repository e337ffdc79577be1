import csv
import io
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqentropy._support.arrays import text_array
from seqentropy.io.writers.delimited import write_table


def written(columns, table_format="tsv", **options):
    write_table([columns], stream := io.BytesIO(), table_format, **options)
    return stream.getvalue().decode()


@given(
    st.lists(st.floats(allow_nan=False) | st.floats(-1e7, 1e7), min_size=1),
    st.integers(-(2**63), 2**63 - 1),
)
def test_numbers_keep_six_digits_and_whole_numbers_all(reals, whole):
    assert list(map(float, written({"x": np.array(reals)}).split()[1:])) == pytest.approx(
        reals, rel=5.1e-6, abs=0
    )
    assert written({"x": np.array([whole])}) == f"x\n{whole}\n"


def test_odd_numbers():
    values = np.array([-0.0, math.nan, math.inf, 0.9999999, 4303293602.0, 1.5e-7])
    assert written({"x": values}).split()[1:] == ["0", "NA", "inf", "1", "4303293602", "1.5e-07"]


def test_thresholds_are_written_in_full():
    assert written({"x": np.array([1234.56785, math.nan])}, in_full=["x"]) == "x\n1234.56785\nNA\n"


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=1))
def test_any_text_stays_one_cell_and_never_a_formula(names):
    columns = {"name": text_array(names), "x": np.full(len(names), math.nan)}
    assert [json.loads(line) for line in written(columns, "jsonl").split("\n")[:-1]] == [
        {"name": x, "x": None} for x in names
    ]
    cells = [row[0] for row in csv.reader(io.StringIO(written(columns, "csv"), newline=""))][1:]
    assert all(
        cell in (name, f"'{name}") and not cell.startswith(("=", "@"))
        for cell, name in zip(cells, names, strict=True)
    )
    assert [line.count("\t") for line in written(columns).split("\n")[:-1]] == [1] * (
        len(names) + 1
    )


@pytest.mark.parametrize(
    ("text", "cell"), [("=A1", "'=A1"), ("-2+3", "'-2+3"), ("@x", "'@x"), ("-2", "-2"), ("-", "-")]
)
def test_csv_disarms_formulas_alone(text, cell):
    assert written({"x": text_array([text])}, "csv") == f"x\n{cell}\n"
