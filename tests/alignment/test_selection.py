"""Choosing rows: the reference, exclusions, coverage and groups."""

import math

import pandas as pd
import pytest

import seqentropy as se
from seqentropy.alignment.dates import period_of
from seqentropy.alignment.rows import as_pieces
from support import fasta, near

HEADERS = {
    "a GISAID field": ("virus/Hong Kong/7|EPI_7|2020", "EPI_7"),
    "a field with a blank": ("virus/Hong Kong/7|EPI_7|2020", "virus/Hong Kong/7"),
    "UniProt's accession": ("sp|P7|HBB_X Some protein", "P7"),
    "UniProt's name": ("sp|P7|HBB_X Some protein", "HBB_X"),
    "a field and a span": ("sp|P7|HBB_X/1-4", "HBB_X"),
    "no version typed": ("XX7.1 |Some virus", "XX7"),
    "no version in the header": ("XX7 Some virus", "XX7.1"),
    "a version in a field": ("gi|123|gb|XX7.2|", "XX7"),
    "turned round": ("_R_seven", "seven"),
    "a whole header typed": ("seven", "seven of nine"),
}


def alignment(save, text):
    return se.read_alignment(save("a.fa", text))


@pytest.mark.parametrize("kind", HEADERS)
def test_an_id_finds_its_row_for_every_purpose(kind, save):
    header, typed = HEADERS[kind]
    rows = alignment(save, f">a\nACGT\n>b\nACGT\n>{header}\nACTT\n")
    assert se.column_entropy(rows, reference=typed).residue[2] == "T"
    assert se.column_entropy(rows, exclude=typed).entropy[2] == 0
    grouped = se.column_entropy(rows, groups={"a": "x", "b": "x", typed: "y"})
    assert grouped.consensus[4:6].tolist() == ["G", "T"]


def test_another_version_is_another_row(save):
    rows = alignment(save, ">s1.1\nA\n>s1.2\nC\n>s1.3\nG\n")
    with pytest.warns(se.InputWarning, match="1 of 3 rows have no group.*'s1.3'"):
        assert se.column_entropy(rows, groups={"s1.1": "x", "s1.2": "y"}).rows == 2


def test_a_later_row_with_as_good_a_claim_is_never_passed_over():
    pieces = (next(as_pieces({name: "ACGT"})) for name in ("x|P7", "other", "y|P7"))
    with pytest.raises(se.InputError, match="several rows"):
        se.column_entropy(pieces, reference="P7")


def test_an_excluded_row_still_numbers_and_needs_no_group():
    rows = {"ref": "AC-T", "a": "AGAT", "b": "AGAT"}
    profile = se.column_entropy(rows, reference="ref", exclude="ref", groups={"a": 1, "b": 2})
    assert profile.position[::2].tolist() == near([1, 2, math.nan, 3])
    assert (profile.residue[2], profile.consensus[2], profile.rows) == ("C", "G", 2)
    assert profile.info.remarks == ("1 row excluded",)


def test_a_reference_from_a_file_numbers_and_is_not_counted(save):
    genome = se.open_reference(save("r.fa", ">short\nAC\n>r/11-13\nAC-T\n"))
    profile = se.column_entropy(["AGAT", "AGAT"], reference=genome)
    assert profile.position.tolist() == near([11, 12, math.nan, 13])
    assert (profile.residue[1], profile.counted[1]) == ("C", 2)
    with pytest.raises(se.InputError, match=r"3 columns.*'short' of 2 letters"):
        se.column_entropy(["AGA"], reference=genome)


def test_the_query_of_a3m_is_the_default_reference(save):
    rows = se.read_alignment(save("a.a3m", ">q/5-8\nMKwE\n>h\nM-E\n"))
    assert se.column_entropy(rows).position.tolist() == [5, 6, 8]


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"min_coverage": 0.5}, 4),
        ({"min_coverage": 0.51}, 3),
        ({"min_coverage": 0.5, "reference": "1"}, 1),
        ({"min_coverage": 0.5, "range": "1-2"}, 4),
    ],
)
def test_coverage_is_of_the_main_columns(options, rows):
    aligned = ["ACTTTTTGT", "AC-----GT", "AC-----GT", "AC-----NN", "--------T"]
    assert se.column_entropy(aligned, **options).rows == rows


@pytest.mark.parametrize(
    ("date", "periods"),
    [
        ("2020-02-24", ["2020", "2020-02", "2020-W09"]),
        ("2021-01-03T10:00:00", ["2021", "2021-01", "2020-W53"]),
        ("2020/3/5", ["2020", "2020-03", "2020-W10"]),
        ("20200305", ["2020", "2020-03", "2020-W10"]),
        ("05-Mar-2020", ["2020", "2020-03", "2020-W10"]),
        ("2020-11-XX", ["2020", "2020-11", None]),
        ("2020-00-00", ["2020", None, None]),
        ("2020", ["2020", None, None]),
        ("2019/2020", [None] * 3),
        ("2020-03-02/2020-03-20", ["2020", "2020-03", None]),
        ("not collected", [None] * 3),
        ("XXXX-XX-XX", [None] * 3),
    ],
)
def test_dates_as_databases_write_them(date, periods):
    assert [period_of(date, by) for by in ("year", "month", "week")] == periods


@pytest.mark.parametrize("date", ["03/05/2020", "2020-13-01", "2021-02-30", "soon", "43895"])
def test_a_date_that_cannot_be_read_is_refused(date):
    with pytest.raises(se.InputError, match=date):
        se.diversity(["A", "C"], groups=["2020-01-01", date], by="year")


def test_dates_in_a_header_group_in_order_of_time(save):
    rows = alignment(save, ">a|2021-01-03\nA\n>b|2020-11-02\nA\n>c|2020-11-30\nC\n>d|2020\nG\n")
    with pytest.warns(se.InputWarning, match="too vague for a month"):
        found = se.diversity(rows, name_field=2, by="month")
    assert list(zip(found.group, found.rows, strict=True)) == [("2020-11", 2), ("2021-01", 1)]


NEXTCLADE = "index\tseqName\tclade\tmother\n0\ts3 third\tB\ts1\n1\ts1\tA\tx\n2\ts2\tA\ty\n"


@pytest.mark.parametrize("read", [se.read_table, lambda path: pd.read_csv(path, sep="\t")])
def test_the_ids_are_the_column_that_matches_most_rows(read, save):
    rows = alignment(save, ">s1\nA\n>s2\nA\n>s3 third\nC\n")
    profile = se.column_entropy(rows, groups=read(save("n.tsv", NEXTCLADE)), target="clade")
    assert list(zip(profile.group, profile.consensus, strict=True)) == [("B", "C"), ("A", "A")]


@pytest.mark.parametrize(
    "text", ["id,age,Group\ns1,3,x\ns2,5,y\n", "group,id,age\nx,s1,3\ny,s2,5\n"]
)
def test_a_column_named_group_needs_no_target(text, save):
    path, rows = save("g.csv", text), {"s1": "A", "s2": "C"}
    assert se.column_entropy(rows, groups=se.read_table(path)).group.tolist() == ["x", "y"]
    assert se.read_groups(path) == {"s1": "x", "s2": "y"}
    assert se.read_groups(path, "age", id_column="id") == {"s1": "3", "s2": "5"}


def test_a_wide_table_with_no_column_named_group_needs_a_target(save):
    with pytest.raises(se.InputError, match="choose the groups with `target`"):
        se.read_groups(save("g.csv", "id,age,host\ns1,3,x\ns2,5,y\n"))


def test_nominal_takes_a_list_for_groups_as_for_attributes(save):
    table = se.read_table(save("g.csv", "id,group,age\na,Lac,1\nb,lac,2\nc,Lac,3\nd,lac,4\n"))
    found = se.column_entropy(dict.fromkeys("abcd", "A"), groups=table, nominal="age,group")
    assert found.group.tolist() == ["Lac", "lac"]


def test_the_column_of_ids_can_be_named(save):
    table = se.read_table(save("g.csv", "a,b,host\ns1,s2,x\ns2,s1,y\n"))
    rows = alignment(save, fasta("A", "C"))
    found = se.column_entropy(rows, groups=table, target="host", id_column="b")
    assert found.consensus.tolist() == ["C", "A"]
    assert se.read_groups("g.csv", "host", id_column="b") == {"s2": "x", "s1": "y"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"exclude": ["a", "nobody"]}, "no row is named 'nobody'"),
        ({"exclude": ["a", "b"]}, "no row is left.*2 rows excluded"),
        ({"min_coverage": 2}, "between 0 and 1"),
        ({"name_field": 3}, "no row has a group"),
        ({"by": "month"}, "needs dates"),
        ({"groups": "xy", "name_field": 1}, "not both"),
        ({"groups": {"a": "x", "b": "y"}, "target": "t"}, "table"),
        ({"target": "host"}, "names a column"),
        ({"gene": "S"}, "`genes`"),
        ({"genetic_code": 2}, "translate"),
    ],
)
def test_an_option_that_cannot_act_is_refused(options, cause):
    with pytest.raises(se.InputError, match=cause):
        se.column_entropy({"a": "ACGT", "b": "ACGA"}, **options)


@pytest.mark.parametrize("measure", [se.covariation, se.conserved_regions, se.trim])
def test_a_view_without_groups_does_not_ignore_them(measure):
    with pytest.raises(se.OptionError, match="groups"):
        measure(["ACGT", "ACGA"], groups="xy")


CITIES = ">A/New York/1|E1\nAA\n>A/New York/2|E2\nAC\n>A/Ohio/1|E3\nAG\n"


def test_a_name_with_a_blank_is_not_cut_to_its_first_word(save):
    rows = alignment(save, CITIES)
    assert se.column_entropy(rows, exclude="A/New York/1").rows == 2
    for option in ("reference", "exclude"):
        with pytest.raises(se.InputError, match="no row is named"):
            se.column_entropy(rows, **{option: "A/New Jersey/7"})
    with pytest.warns(se.InputWarning):
        assert se.diversity(rows, groups={"A/New Jersey/7": "x", "A/Ohio/1": "y"}).info.rows == 1


def test_a_tree_finds_its_own_reference_among_names_with_blanks(save):
    rows = alignment(save, CITIES.replace("AA", "-A"))
    tree = se.DecisionTree.fit(rows, "xyz", reference="E1", min_cases=1)
    assert tree.predict(rows).predicted.tolist() == list("xyz")
    with pytest.raises(se.InputError, match="not among the rows"):
        tree.predict(rows[1:])


def test_a_tree_needs_no_reference_row_in_rows_as_wide_as_that_reference():
    tree = se.DecisionTree.fit(["AC", "AC", "AG", "AG"], "xxyy", reference="1")
    assert tree.predict(next(as_pieces({"new": "AG"}))).predicted.tolist() == ["y"]


@pytest.mark.parametrize(("typed", "consensus"), [("P1", "C"), ("P1.1", "A")])
def test_an_exact_id_excludes_no_other_version(typed, consensus):
    profile = se.column_entropy({"P1": "A", "P1.1": "C", "P1.2": "G"}, exclude=typed)
    assert (profile.rows, profile.consensus[0]) == (2, consensus)


def test_two_ids_may_exclude_one_row():
    assert se.column_entropy({"a|b": "A", "c": "C"}, exclude=["a", "b"]).rows == 1


def test_columns_of_ids_that_tie_and_disagree_are_refused(save):
    table = se.read_table(save("g.csv", "n,id,again,host\n1,2,2,x\n2,1,1,y\n"))
    with pytest.raises(se.InputError, match="'n', 'id', 'again' could hold"):
        se.diversity(["A", "C"], groups=table, target="host")


def test_a_protein_with_selenocysteine_is_no_rna():
    assert not se.column_entropy(["MKLFEPQU"]).rna


def test_an_excluded_id_need_be_in_only_one_of_several_files(save):
    files = se.open_alignments([save("a.fa", ">ra\nA\n>x\nC\n"), save("b.fa", ">rb\nA\n>x\nG\n")])
    assert se.column_entropy(files, exclude=["ra", "rb"]).consensus.tolist() == ["C", "G"]
    with pytest.raises(se.InputError, match="no row is named 'rc'"):
        se.column_entropy(files, exclude=["ra", "rc"])


def test_a_header_that_names_a_row_is_that_rows_group(save):
    rows = {"frog": "A", "human": "C", "mouse": "C", "chick": "G", "duck": "G"}
    text = "frog,amphibian\nhuman,mammal\nmouse,mammal\nchick,bird\nduck,bird\n"
    found = se.column_entropy(rows, groups=se.read_table(save("a.csv", text)))
    counted = dict(zip(found["group"], found["counted"], strict=True))
    assert counted == {"mammal": 2, "bird": 2, "amphibian": 1}
