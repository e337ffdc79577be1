import csv
import io
import math

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from support import near

CLEAN = "name,dose,day\nanna,0.5,1\nbörje,1.25,2\ncleo,-3,3\ndan,1200.5,4\n"
TABLE = {
    "name": ["anna", "börje", "cleo", "dan"],
    "dose": [0.5, 1.25, -3, 1200.5],
    "day": [1, 2, 3, 4],
}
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


def columns_of(path, **options):
    return {name: values.tolist() for name, values in se.read_table(path, **options).items()}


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


BEATS = "0.9,900\n1.7,800\n2.7,1000\n3.5,800\n"
AROUND_BEATS = {
    "wide metadata": "Name,X\nAge,45\nWeight,80\ntime,rr\n" + BEATS,
    "metadata and no header": "Age,45\nWeight,80\n\n" + BEATS,
    "a numbered column": "#,rr\n" + BEATS,
    "numpy": "# beat,rr\n1,900\n2,800\n3,1000\n4,800\n",
    "pandas": ",0\n0,900\n1,800\n2,1000\n3,800\n",
    "physionet": "'Elapsed time','RR'\n'hh:mm:ss.mmm','ms'\n" + BEATS,
    "thousands dots": "t;rr\n0,9;900\n1,7;800\n2,7;1.000\n3,5;800\n",
    "a stray note": "t,rr,\n0.9,900,cough\n1.7,800,\n2.7,1000,\n3.5,800,\n",
    "row names from R": 'rr\tx\n"a"\t900\t1\n"b"\t800\t1\n"c"\t1000\t2\n"d"\t800\t2\n',
}
TEXT_ONLY = "sunny,no\nrain,yes\nsunny,yes\nrain,no\n"


@pytest.mark.parametrize("name", AROUND_BEATS)
def test_nothing_around_the_beats_is_measured(name, save):
    assert se.read_series(save("a", AROUND_BEATS[name]), column=2).tolist() == [900, 800, 1000, 800]


@pytest.mark.parametrize(
    ("above", "names"),
    [
        ("", "1 2"),
        ("sky,play\n", "sky play"),
        ("Tennis days, by sky\nsky,play\n", "sky play"),
        ("sky,\n", "sky 2"),
    ],
)
def test_a_table_of_text_loses_no_row(above, names, save):
    table = se.read_table(save("a", above + TEXT_ONLY))
    assert (list(table), table.rows) == (names.split(), 4)


@pytest.mark.parametrize("header", ["gene,2019,2020,2021", "gene,1,2,3"])
@pytest.mark.parametrize("title", ["", "Counts,,,\n"])
def test_names_may_be_numbers(title, header, save):
    table = se.read_table(save("a", f"{title}{header}\nabc,1,5,2\nxyz,2,3,1\n"))
    assert list(table) == header.split(",")


def test_whole_numbers_above_fractions_are_names(save):
    assert list(se.read_table(save("a", "gene,0,24\nabc,1.5,2.5\nxyz,2.5,3.5\n"))) == [
        "gene",
        "0",
        "24",
    ]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["Ann", "Bob", "Cy", "Di", "s1", "s2"]),
            st.sampled_from(["a", "b", "rare", "31", "40", "ND"]),
            st.booleans(),
        ),
        min_size=1,
        max_size=9,
    )
)
def test_no_empty_line_or_odd_value_makes_a_row_of_data_the_header(tmp_path_factory, rows):
    text = "name,value\n" + "".join(f"{name},{value}\n" + "\n" * gap for name, value, gap in rows)
    (path := tmp_path_factory.mktemp("table") / "a").write_text(text)
    table = se.read_table(path)
    assert (list(table), table.rows) == (["name", "value"], len(rows))


def test_one_row_is_a_series(save):
    assert se.read_series(save("a", "812,790,805,799\n")).tolist() == [812, 790, 805, 799]


def test_a_last_category_named_average_is_data(save):
    assert (
        se.read_table(
            save("a", "grade,n\nGood,1\nPoor,2\nGood,3\nGood,4\nGood,3\nAverage,5\n")
        ).rows
        == 6
    )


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


def test_na_beside_other_codes_needs_a_word(save):
    path = save("a", "id,region\na,EU\nb,NA\nc,\n")
    with pytest.raises(se.InputError, match="`na"):
        columns_of(path)
    assert [columns_of(path, na=marks)["region"] for marks in ("", "NA")] == [
        ["EU", "NA", None],
        ["EU", None, None],
    ]


def distinct(path, ignore_case=False, **options):
    table = se.read_table(path, ignore_case=ignore_case)
    return se.table_entropy(table, **options).distinct.tolist()


def hosts(**times):
    return "host,y\n" + "".join(f"{name},y\n" * n for name, n in times.items())


@pytest.mark.parametrize(
    "times", [{"pig": 2, "Pig": 1}, {"pig": 18, "PIG": 2}, {"pig": 2, "pig.": 1}]
)
def test_a_rare_spelling_is_a_slip(times, save):
    with pytest.warns(se.InputWarning, match="taken as 'pig'"):
        assert distinct(save("a", hosts(**times))) == [1, 1]


def test_two_common_spellings_need_a_word(save):
    path = save("a", hosts(lac=17, Lac=2))
    with pytest.raises(
        se.InputError, match=r"'lac' 17 times and 'Lac' 2 times.*`nominal`.*`ignore_case"
    ):
        distinct(path)
    assert (distinct(path, nominal="host"), distinct(path, ignore_case=True)) == ([2, 1], [1, 1])


def test_genotypes_keep_their_case_and_an_accent_is_one_however_it_is_stored(save):
    assert distinct(save("a", hosts(AA=3, Aa=1, aa=3))) == [3, 1]
    assert distinct(save("b", "host,y\n" + "caf\xe9,a\ncafe\u0301,a\n" * 3)) == [1, 1]


def test_a_total_is_no_row(save):
    with pytest.warns(se.InputWarning, match="line 6"):
        assert columns_of(save("a", CLEAN + "Total,1199.25,10\nMean dose,300,2.5\n")) == TABLE


GENES = "gene,length\nS,10\nE,30\nM,20\nORF3,61\n"


@pytest.mark.parametrize(
    "last", ["Sum,121", "average,30.3", "Median,25", "SD,22.07", "SEM,11", "N,4\nMin,10\nMax,61"]
)
def test_each_statistic_is_known_by_its_value(last, save):
    with pytest.warns(se.InputWarning, match="left out"):
        assert se.read_table(save("a", GENES + last)).rows == 4


@pytest.mark.parametrize("last", ["N,7", "N,4", "MAX,61", "SD,23", "Sum,120", "Count,"])
def test_a_row_is_never_dropped_for_its_name(last, save):
    assert se.read_table(save("a", GENES + last)).rows == 5


def test_a_gene_above_a_total_stays(save):
    with pytest.warns(se.InputWarning, match="line 7: 'Total' sums"):
        assert se.read_table(save("a", GENES + "N,4\nTotal,125\n"))["gene"][-1] == "N"


def test_a_total_that_is_wrong_is_kept_and_reported(save):
    with pytest.warns(se.InputWarning, match="line 6: 'Total' does not sum"):
        assert se.read_table(save("a", GENES + "Total,500\n")).rows == 5


@pytest.mark.parametrize(
    "text",
    [
        "seq1,seq2,class\nseq10,seq20,same\nseq11,seq21,same\nseq12,seq22,same\n",
        "seq1,seq2\nseq10,seq20\nseq11,seq21\nseq12,seq22\n",
        "strain,resistant\nOslo,resistant\nLima,susceptible\nPune,resistant\n",
        "16S,18S\n1,2\n3,4\n5,6\n",
        "id,taxa\n1,a;b\n2,a;c\n3,a;d\n",
        "colour,n\n#ff0000,1\n#00ff00,2\n#0000ff,3\n",
        "cap,gill\nc,d\nx,n\nb,k\n",
    ],
)
@pytest.mark.parametrize("title", ["", "Results\n"])
def test_a_clean_file_is_read_as_it_is(title, text, save):
    table = se.read_table(save("a", title + text))
    assert (list(table), table.rows) == (text.split()[0].split(","), 3)


def test_full_rows_that_are_skipped_as_comments_are_reported(save):
    with pytest.warns(se.InputWarning, match="line 4: skipped 1 full row"):
        assert se.read_table(save("a", CLEAN.replace("cleo", "# cleo"))).rows == 3


def test_long_ids_stay_apart(save):
    ids = [90071992547409920 + step for step in range(3)]
    path = save("a", "id,y\n" + "".join(f"{x},a\n" for x in ids))
    assert columns_of(path)["id"] == list(map(str, ids))
    assert distinct(path) == [3, 1] == se.table_entropy({"id": ids, "y": "aaa"}).distinct.tolist()


@pytest.mark.parametrize(("one", "other"), [("4.1", "4.10"), ("07", "7")])
def test_codes_that_become_one_number_are_reported(one, other, save):
    path = save("a", f"lineage,y\n{one},a\n{other},b\n")
    with pytest.warns(se.InputWarning, match=f"'{one}' and '{other}'.*`nominal`"):
        assert se.attribute_gains(se.read_table(path), target="y").gain == 0
    assert se.attribute_gains(se.read_table(path), target="y", nominal="lineage").gain == 1


def test_arff_is_named(save):
    with pytest.raises(se.InputError, match="ARFF"):
        se.read_table(save("a", "@relation r\n@attribute x {a,b}\n@data\na\nb\n"))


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


def test_long_ids_may_be_negative(save):
    ids = ["-9007199254740993", "-9007199254740992"]
    assert columns_of(save("a", "\n".join(["hash", *ids])))["hash"] == ids


@pytest.mark.parametrize(
    ("text", "first_name"),
    [
        ("MN908947.3,China OK091006.1,Peru OK091017.1,Peru MW123456.1,Peru", "1"),
        ("China,MN908947 Peru,OK091006 Peru,OK091017 Peru,MW123456", "1"),
        ("fog,hot,calm,yes sun,hot,calm,no sun,cold,calm,yes sun,hot,windy,no", "1"),
        ("smoker,drinker,ill smoker,drinker,yes non,non,no smoker,non,yes", "smoker"),
        ("snp101,class snp111,a snp121,b snp131,b", "snp101"),
        ("taxon,resistant ab,resistant cd,sensitive ef,resistant", "taxon"),
        ("seq_id,resistant ab,resistant cd,sensitive ef,resistant", "seq_id"),
    ],
)
def test_a_first_row_of_text_is_a_header_or_data(text, first_name, save):
    assert next(iter(se.read_table(save("a", text.replace(" ", "\n"))))) == first_name


@pytest.mark.parametrize("rows", ["d,d\n,\n", "d,d\nunit=none,class\n"])
def test_oranges_rows_above_text(rows, save):
    assert se.read_table(save("a", f"sky,play\n{rows}{TEXT_ONLY}")).rows == 4


@pytest.mark.parametrize("header", ["", "id\tgroup\n", "#SampleID\tgroup\n"])
def test_groups_need_no_header(header, save):
    assert se.read_groups(save("a", header + "s1\t01\ns2\t01\ns3\t1\ns4\t01\n")) == {
        "s1": "01",
        "s2": "01",
        "s3": "1",
        "s4": "01",
    }


def test_numbered_ids_show_that_there_is_no_header(save):
    assert se.read_table(save("a", "s09,outgroup\ns10,pig\ns11,pig\n")).rows == 3


@pytest.mark.parametrize("header", ["", "id\tclade\n"])
def test_a_first_sample_unlike_the_rest_keeps_its_group(header, save):
    rows = "reference\t" + ("outgroup" if header else "2") + "\ns1\t1\ns2\t1\ns3\t2\ns4\t2\n"
    assert len(se.read_groups(save("a", header + rows))) == 5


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
