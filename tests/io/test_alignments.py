import math

import pytest
from Bio.Align import MultipleSeqAlignment
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from support import alignments, near

ROWS = {"first": "AC-TTGCA", "second": "ACGTTG--"}
MSF = "!!NA_MULTIPLE_ALIGNMENT\n\n x MSF: 8 Type: N Check: 0 ..\n\n Name: first Len: 8\n Name: second Len: 6\n//\n\n        1    5\n first AC.T T\nsecond ACGT T\n\n first GCA\nsecond G\n"
CLUSTAL = "CLUSTAL W (1.83)\n\nfirst   AC-T 3\nsecond  ACGT 4\n        ** *\n\nfirst   TGCA 7\nsecond  TG-- 6\n"
STOCKHOLM = "# STOCKHOLM 1.0\n#=GF ID family\nfirst AC.T\n#=GR first PP 99\nsecond ACGT\n\nfirst TGCA\nsecond TG--\n//\n"
ORDINARY = {
    "clustal with counts": CLUSTAL,
    "t-coffee after a blank line": "\nT-COFFEE, Version_11\n\nfirst AC-T TGCA\nsecond ACGT TG--\n",
    "stockholm in blocks": STOCKHOLM,
    "msf with a ruler and a short row": MSF,
    "phylip strict": " 2 8\nfirst     AC-TT GCA\nsecond    ACGTT G--\n",
    "phylip relaxed and wrapped": "2 8\nfirst AC-T\nTGCA\nsecond ACGT\nTG--\n",
    "phylip with names in each block": "2 8 I\nfirst AC-T\nsecond ACGT\n\nfirst TGCA\nsecond TG--\n",
    "nexus with its own marks": "#nexus\nbegin data; dimensions ntax=2 nchar=8; format datatype=dna gap=~ matchchar=.;\nmatrix\nfirst AC~TTGCA\nsecond ..G...~~\n;\nend;\nbegin trees; tree t = (((; end;\n",
}
DAMAGED = {
    "empty": ("", "empty"),
    "unaligned": (">a\nACGT\n>b\nAC\n", "'b' has 2 columns"),
    "clustal cut short": (CLUSTAL[:-15], "'second' has 4 columns"),
    "stockholm cut short": (STOCKHOLM[:-3], "'//'"),
    "stockholm twice": (STOCKHOLM * 2, "more than one"),
    "msf cut short": (MSF[:-22], "truncated"),
    "phylip too long": ("2 9\nfirst AC-TTGCA\nsecond ACGTTG--\n", "declares 2 rows of 9"),
    "phylip with a row more": ("1 8\nfirst AC-TTGCA\nsecond ACGTTG--\n", "declares 1 rows"),
    "phylip with dots": ("2 4\nfirst ACGT\nsecond A.A.\n", "a dot may be"),
    "reads": ("@a\nAC\n+\nFF\n", "FASTQ"),
}


def rows_of(alignment):
    return {
        name: row.tobytes().decode()
        for name, row in zip(alignment.ids, alignment.letters, strict=True)
    }


@pytest.mark.parametrize("name", ORDINARY)
def test_every_dialect_gives_the_same_rows(name, save):
    assert rows_of(se.read_alignment(save("a", ORDINARY[name]))) == ROWS


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_refused_naming_file_and_cause(name, save):
    content, cause = DAMAGED[name]
    with pytest.raises(se.InputError, match=f"^input.*{cause}"):
        se.read_alignment(save("input", content))


@given(
    alignments("ACGT-", most_columns=200),
    st.sampled_from(
        ["fasta", "clustal", "stockholm", "nexus", "phylip", "phylip-relaxed", "phylip-sequential"]
    ),
)
def test_what_biopython_writes_reads_back(tmp_path_factory, rows, kind):
    named = {f"row_{i}": row for i, row in enumerate(rows)}
    records = (
        SeqRecord(Seq(row), name, annotations={"molecule_type": "DNA"})
        for name, row in named.items()
    )
    (path := tmp_path_factory.mktemp("alignment") / "a").write_text(
        format(MultipleSeqAlignment(records), kind)
    )
    assert rows_of(se.read_alignment(path)) == named


def test_phylip_that_fits_two_layouts_takes_the_one_with_real_names(save):
    text = "2 4\nrow_a     AC\n          GT\nrow_b     CC\n          TT\n"
    assert rows_of(se.read_alignment(save("a", text))) == {"row_a": "ACGT", "row_b": "CCTT"}


def test_each_alignment_of_a_file_has_its_name(save):
    path = save("a.sto", STOCKHOLM + STOCKHOLM.replace("#=GF ID family\n", ""))
    assert [alignment.name for alignment in se.read_alignments(path)] == ["family", "a#2"]


@pytest.mark.parametrize(
    "text", [">ss_pred\nCCH\n>a\nMkk-L\n>b\nMELp\n", ">a\nMkk-L.\n>b\nM..ELp\n"]
)
def test_insertions_have_no_column_but_count_in_the_numbering(text, save):
    profile = se.column_entropy(se.read_alignment(save("a.a3m", text)), reference="a")
    assert (profile.position.tolist(), profile.counted.tolist()) == (
        near([1, math.nan, 4]),
        [2, 1, 2],
    )
