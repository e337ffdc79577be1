import csv
import io
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqentropy._support.arrays import text_array
from seqentropy.errors import InputError
from seqentropy.io.writers.delimited import write_table
from twins.delimited import csv_cell, tsv_cell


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


@given(st.lists(st.text(" =+-@\"',;\\\t\n\x00\x7fa1é", max_size=4) | st.none(), min_size=1))
def test_text_is_spelled_as_the_slow_twin_spells_it(names):
    for table_format, twin in [("tsv", tsv_cell), ("csv", csv_cell)]:
        lines = "".join(f"{twin(name)}\n" for name in ["x", *names])
        assert written({"x": text_array(names)}, table_format) == lines
    lines = "".join(json.dumps({"x": name}) + "\n" for name in names)
    assert written({"x": text_array(names)}, "jsonl") == lines


def test_columns_may_be_lists():
    assert written({"a": ["x", math.nan], "b": [None, "y"], "c": [1, 2]}) == (
        "a\tb\tc\nx\tNA\t1\nNA\ty\t2\n"
    )


@pytest.mark.parametrize("blocks", [[{"a": [1, 2], "b": [1]}], [{"a": [1]}, {"b": [1]}]])
def test_columns_that_do_not_line_up_are_refused(blocks):
    with pytest.raises(InputError, match="same columns"):
        write_table(blocks, io.BytesIO())
