import pytest
from clean_table import CLEAN, TABLE, columns_of
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se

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


@pytest.mark.parametrize("header", ["gene,2019,2020,2021", "gene,2005,2015,2025", "gene,1,2,3"])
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


@pytest.mark.parametrize(
    ("text", "first_name"),
    [
        ("MN908947.3,China OK091006.1,Peru OK091017.1,Peru MW123456.1,Peru", "1"),
        ("China,MN908947 Peru,OK091006 Peru,OK091017 Peru,MW123456", "1"),
        ("fog,hot,calm,yes sun,hot,calm,no sun,cold,calm,yes sun,hot,windy,no", "1"),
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


@pytest.mark.parametrize(
    "text",
    [
        "Oslo,pig Lima,cow Pune,hen Bern,goat",
        "fog,yes sun,no sun,yes sun,no",
        "alanine glycine serine valine",
        "fog,hot,calm,play fog,hot,calm,no sun,hot,calm,no sun,hot,calm,no",
        "a,b c,d e,f g,h",
        "smoker,drinker,ill smoker,drinker,yes non,non,no smoker,non,yes",
    ],
)
def test_a_header_that_could_be_data_is_reported(text, save):
    with pytest.warns(se.InputWarning, match="line 1: .* is taken as the header, but could be"):
        table = se.read_table(save("a", text.replace(" ", "\n")))
    assert (list(table), table.rows) == (text.split()[0].split(","), 3)


@pytest.mark.parametrize(
    ("text", "header", "names", "rows"),
    [
        ("frog,amphibian cow,mammal dog,mammal cat,mammal", False, ["1", "2"], 4),
        ("fog,yes sun,no sun,yes sun,no", True, ["fog", "yes"], 3),
        ("Doses 10,20 11,21 12,19", True, ["10", "20"], 2),
    ],
)
def test_the_user_can_say_whether_there_is_a_header(text, header, names, rows, save):
    table = se.read_table(save("a", text.replace(" ", "\n")), delimiter=",", header=header)
    assert (list(table), table.rows) == (names, rows)


def test_a_command_names_the_options_that_settle_the_header(run, save):
    path = save("a.csv", "fog,yes\nsun,no\nsun,yes\nsun,no\n")
    assert "Say which with --header or --no-header." in run("table", path).err
    done = run("table", path, "--no-header")
    assert "Warning" not in done.err
    assert "4 rows" in done.err


LAYOUTS = {
    "a title above bare numbers": ("Results\n1;2\n3;4\n5;6\n", "1 2", 3),
    "a padded title above bare numbers": ("Results,\n\n1,2\n3,4\n5,6\n", "1 2", 3),
    "an empty row among bare numbers": ("1;2\n\n3;4\n5;6\n7;8\n", "1 2", 4),
    "a full note above numbers": ("By,Ann\n\nwho,x\nAl,1\nBo,2\nCy,3\n", "who x", 3),
    "a full note above text": ("By,Ann\n\nsky,play\n" + TEXT_ONLY, "sky play", 4),
    "a title above one column of words": ("Our genes\n\ngene\nabc\ndef\nghi\n", "gene", 3),
    "an empty row below a lone name": ("gene\n\nabc\ndef\nghi\n", "gene", 3),
    "an empty row below names of text": ("sky,play\n\n" + TEXT_ONLY, "sky play", 4),
    "a name that ends in a digit": ("day1,play\n" + TEXT_ONLY, "day1 play", 4),
    "NumPy's header with blanks": ("# t rr\n1 812\n2 790\n3 805\n", "t rr", 3),
    "a marked header of words": ("#town,host\nOslo,pig\nLima,cow\n", "town host", 2),
    "a category named like ids": ("gene,1\nexon,2\ngene,3\n", "1 2", 3),
    "a category named like classes": ("s1,target\ns2,decoy\ns3,target\n", "1 2", 3),
    "numbers that count up": ("1,2,3,4\n5,1,7,2\n3,3,9,1\n", "1 2 3 4", 3),
    "numbers that do not count up": ("abc,1,5,2\ndef,2,3,1\nghi,4,4,4\n", "1 2 3 4", 3),
    "one whole number above fractions": ("abc,2\ndef,1.5\nghi,2.5\n", "1 2", 3),
    "units above numbers alone": ("t,rr\ns,ms\n1,812\n2,790\n3,805\n", "t rr", 3),
    "a value that is also a unit": ("sex,size\nm,L\nf,S\nf,S\nf,S\n", "sex size", 4),
    "values that are also types": ("cap,gill\nd,d\nx,n\nd,d\nb,k\n", "cap gill", 4),
    "values that are also roles": ("cap,gill\nx,n\nc,w\nb,k\nb,k\n", "cap gill", 4),
    "types above text": ("sky,play\ndiscrete,discrete\n" + TEXT_ONLY, "sky play", 4),
    "a time above times": ("9:30,fog\n10:00,sun\n10:30,sun\n11:00,sun\n", "1 2", 4),
    "R's header, of numbers": ("0,24\nabc,1,5\ndef,2,3\nghi,4,4\n", "1 0 24", 3),
    "a name that recurs beside numbers": ("pig,n\npig,1\ncow,2\npig,3\n", "pig n", 3),
    "a first row of nulls": ("t,rr\nnull,null\n1,812\n2,790\n3,805\n", "t rr", 4),
    "whole numbers above their like": ("abc,10,24\ndef,2,3\nghi,4,4\n", "1 2 3", 3),
    "a name above an empty column": (
        "n100,sky,play\n,sun,no\n,sun,no\n,sun,no\n",
        "n100 sky play",
        3,
    ),
    "letters above letters": ("p,q\nx,n\nx,n\nx,n\n", "p q", 3),
    "a lone value that is also a type": ("axis\ntime\nspace\nspace\nspace\n", "axis", 4),
    "a class and a gap in the data": ("rank,of\norder,x\nclass,\nclass,y\nclass,y\n", "rank of", 4),
    "a class and a gap beside a word": (
        "a1,b1,c1\nu,v,w\nclass,,odd\n" + "xx,yy,zz\n" * 3,
        "a1 b1 c1",
        5,
    ),
    "a class with no gap": ("rank,of\norder,x\nclass,m\n" + "genus,yy\n" * 3, "rank of", 5),
    "a gap with no class": ("rank,of\norder,x\nm,\n" + "genus,yy\n" * 3, "rank of", 5),
    "a class and a gap in the last row": ("name,of\norder,xx\nclass,\n", "name of", 2),
    "types below a name that recurs": ("sunny,play\nd,d\n" + TEXT_ONLY, "sunny play", 4),
    "an empty last cell in a full row": ("a,b,c,\nw,x,y,z\n" + "k,l,m,n\n" * 3, "a b c 4", 4),
    "nothing but marked values": ("#1\n#2\n#3\n", "1", 3),
    "a header that lacks its last name": (
        "t,rr,x,\nms,ms,ms,ms\n" + "1,2,3,4\n" * 3,
        "t rr x 4",
        3,
    ),
    "a comment that names the first column #": ("#,rr\n1,812\n2,790\n3,805\n", "# rr", 3),
    "a comment with a word too many": ("# from t,rr,x\n1,812\n2,790\n3,805\n", "1 2", 3),
    "double spacing": (
        "sky,play\n\nfog,maybe\n\n" + TEXT_ONLY.replace("\n", "\n\n"),
        "sky play",
        5,
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_rule_takes_its_own_rows_and_no_others(name, save):
    text, names, rows = LAYOUTS[name]
    table = se.read_table(save("a", text))
    assert (list(table), table.rows) == (names.split(), rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Results\n" + TEXT_ONLY, "the header has 1 name, but the rows have 2 cells"),
        ("# Doses\n# by day\n", "no data"),
    ],
)
def test_rows_that_fit_no_layout_are_refused(text, message, save):
    with pytest.raises(se.InputError, match=message):
        se.read_table(save("a", text))


@pytest.mark.parametrize("lines", [198, 199, 200, 1000])
@pytest.mark.parametrize("above", ["# a note, or two\n", "##key=value\n", "#note\n", "\n"])
def test_pages_of_comments_change_nothing(above, lines, save):
    assert columns_of(save("a", above * lines + CLEAN.replace(",", "\t"))) == TABLE


def test_a_name_with_a_blank_is_no_title_above_several_columns(save):
    text = "home town,host\n\nOslo,hen\nLima,cow\nPune,cow\nBern,cow\n"
    assert list(se.read_table(save("a", text))) == ["home town", "host"]
