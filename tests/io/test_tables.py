import csv
import io
import math

import numpy as np
import pytest
from clean_table import CLEAN, TABLE, columns_of
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from support import near

GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ORDINARY = {
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": CLEAN.replace(",", "   "),
    "padding": CLEAN.replace(",", " , "),
    "decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "a true minus": CLEAN.replace("-", "−"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "a separator line": "sep=;\n" + GERMAN,
    "a title": "Doses, as given\n\n" + CLEAN,
    "a padded title": "Doses,,\n,,\n" + CLEAN,
    "metadata": "Study,12\nSite,Oslo\n\n" + CLEAN,
    "a comment": "# exported today\n" + CLEAN,
    "a marked header": "#" + CLEAN,
    "units": CLEAN.replace("day\n", "day\n,mg,(d)\n"),
    "a QIIME header": "#" + CLEAN.replace("day\n", "day\n#q2:types,numeric,numeric\n"),
    "metadata with no gap": "Study,12\nSite,Oslo\n" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "Orange's rows": CLEAN.replace("day\n", "day\nstring,continuous,c\nmeta,,class\n"),
    "Orange's letters": CLEAN.replace("day\n", "day\ns,c,c\nm,,c\n"),
    "Orange's values": CLEAN.replace("day\n", "day\nanna cleo dan,c,c\n,,class\n"),
    "names of groups": "Who,Given,\n" + CLEAN,
    "a note between rows": CLEAN.replace("cleo", "#checked\ncleo"),
    "empty rows": CLEAN.replace("cleo", ",,\n\ncleo") + "\n\n",
}
SERIES = {
    "bare": "0.8\n0.75\n1\n",
    "a header with blanks": "RR interval (s)\n0.8\n0.75\n1\n",
    "a header with a comma": "RR, s\n0.8\n0.75\n1\n",
    "decimal commas": "rr\n0,8\n0,75\n1,0\n",
    "double spacing": "0.8\n\n0.75\n\n1\n\n",
    "a title and a header": "Night one\n\nrr\n0.8\n0.75\n1\n",
    "times and no header": "12:00:01,0.8\n12:00:02,0.75\n12:00:03,1\n",
    "dates with blanks": "time,rr\n2026-01-02 12:00:01,0.8\n2026-01-02 12:00:02,0.75\n2026-01-02 12:00:03,1\n",
    "times and decimal commas": "12:00:01;0,8\n12:00:02;0,75\n12:00:03;1\n",
    "a comma after each": "0.8,\n0.75,\n1,\n",
    "labels and no header": "0.8 V\n0.75 N\n1 N\n",
    "numpy's header": "# rr\n8e-1\n7.5e-1\n1e0\n",
}
DOUBTFUL = {
    "812,5\n790,0\n801,5\n": "one number or two columns",
    "rr\n1,234\n812\n1,050\n": "thousands or decimals",
    "a;b\nx;0,5\ny;0.25\nz;0.75\n": "no one decimal mark",
    "rr\n812\n79O\n801\n805\n": "'79O' on line 3",
    "rr\n8l2\n790\n801\n805\n": "'8l2' on line 2",
    "84l\n790\n801\n805\n": "'84l' on line 1",
    "rr\n991\n1.012\n981\n": "dot could mark",
    "991\n1.012\n981\n": "dot could mark",
    "1.012\n1.100\n981": "dot could mark",
    "id,x\np1,<0.1\np2,0.5\np3,0.7\np4,1\n": "'<0.1' on line 2",
    "name,age\nAnn,unknown\nBob,31\nCy,40\nDi,35\n": "'unknown' on line 2",
    "name,group\nAnn,a,F\nBob,b,M\nCy,a,M\n": "2 names, but the rows have 3",
    "rr\nn/a\n790\n801\n805\n": "'n/a' on line 2",
    "t,rr\n1,812\n2,790\n3,x\n4,805\n": "`column",
    "t,rr\na,812\nb\nc,801\nd,805\n": "line 3",
    't,rr\na,812\nb,790\nc,801\nd,"805\ne,1\n': "never closes",
    "rr,rr\n1,2\n": "several columns are named 'rr'",
    "rr\n": "no data",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_a_table_as_people_save_it_reads_like_the_clean_one(name, save):
    assert columns_of(save("a", ORDINARY[name])) == TABLE


@pytest.mark.parametrize("name", SERIES)
def test_a_series_as_people_export_it_reads_like_the_bare_one(name, save):
    assert se.read_series(save("a", SERIES[name])).tolist() == [0.8, 0.75, 1]


@pytest.mark.parametrize("text", DOUBTFUL)
def test_doubt_is_refused_with_its_cause(text, save):
    with pytest.raises(se.InputError, match=DOUBTFUL[text]):
        se.read_series(save("a", text))


def test_a_thousands_dot_far_down_a_bare_column_is_noticed(save):
    path = save("a", "812\n" * 500 + "1.012\n")
    with pytest.raises(se.InputError, match="dot could mark"):
        se.read_series(path)
    assert se.read_series(path, decimal=",")[-1] == 1012


def test_one_row_is_a_series(save):
    assert se.read_series(save("a", "812,790,805,799\n")).tolist() == [812, 790, 805, 799]


def test_options_settle_doubt(save):
    path = save("a", "1,250\n2,500\n")
    assert se.read_series(path, decimal=",").tolist() == [1.25, 2.5]
    assert se.read_series(save("b", 'id,x\na,"1,250"\nb,"2,500"\n'), decimal=",").tolist() == [
        1.25,
        2.5,
    ]
    assert se.read_series(path, delimiter=",", column=2).tolist() == [250, 500]


def test_an_empty_line_in_one_column_is_a_hole(save):
    assert se.read_series(save("a", "rr\n\n1\n2\n\n3\n?\n")).tolist() == near(
        [1, 2, math.nan, 3, math.nan]
    )


def test_arff_is_named(save):
    with pytest.raises(se.InputError, match="ARFF"):
        se.read_table(save("a", "@relation r\n@attribute x {a,b}\n@data\na\nb\n"))


def test_npy_is_read_but_never_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.arange(6).reshape(3, 2))
    np.save(tmp_path / "b.npy", np.array([{}, {}]))
    assert se.read_series(tmp_path / "a.npy", column=2).tolist() == [1, 3, 5]
    with pytest.raises(se.InputError, match=r"b\.npy"):
        se.read_series(tmp_path / "b.npy")


LABELS = st.sampled_from(["red", "dark red", "a, b", "x;y", 'say "hi"', "é"])
NUMBERS = st.integers(-9999, 9999).map(lambda x: x / 100)


@given(
    st.lists(st.tuples(LABELS, NUMBERS, NUMBERS), min_size=2, max_size=12),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["", "A title\n\n"]),
)
def test_what_a_spreadsheet_writes_reads_back(tmp_path_factory, rows, delimiter, decimal, title):
    cells = [[label, *(str(x).replace(".", decimal) for x in numbers)] for label, *numbers in rows]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows([["label", "x", "y"], *cells])
    (path := tmp_path_factory.mktemp("table") / "a").write_bytes((title + text.getvalue()).encode())
    assert columns_of(path) == dict(
        zip(["label", "x", "y"], map(list, zip(*rows, strict=True)), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t rr\n1,5 0,8\n2,5 0,75\n3,5 0,9\n", {"t": [1.5, 2.5, 3.5], "rr": [0.8, 0.75, 0.9]}),
        (
            "colour\ndark red\npale blue\ndark red\n",
            {"colour": ["dark red", "pale blue", "dark red"]},
        ),
        ("1 812\n2 790\n3 805\n", {"1": [1, 2, 3], "2": [812, 790, 805]}),
        ("a,b\n1,2,,\n3,4\n5,6\n7,8\n", {"a": [1, 3, 5, 7], "b": [2, 4, 6, 8]}),
    ],
)
def test_blanks_and_commas_are_separators_only_where_they_fit(text, expected, save):
    assert columns_of(save("a", text)) == expected
