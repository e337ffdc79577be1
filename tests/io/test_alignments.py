import math
from unittest import mock

import pytest
from Bio.Align import MultipleSeqAlignment
from Bio.AlignIO import ClustalIO, MsfIO, PhylipIO, StockholmIO
from Bio.Nexus import Nexus
from Bio.Seq import Seq
from Bio.SeqIO import FastaIO
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

import seqentropy as se
from seqentropy.sequence import batch
from support import alignments, fasta, near, random_text

ROWS = {"first": "AC-TTGCA", "second": "ACGTTG--"}
MSF = "!!NA_MULTIPLE_ALIGNMENT\n\n x MSF: 8 Type: N Check: 0 ..\n\n Name: first Len: 8\n Name: second Len: 6\n//\n\n        1    5\n first AC.T T\nsecond ACGT T\n\n first GCA\nsecond G\n"
CLUSTAL = "CLUSTAL W (1.83)\n\nfirst   AC-T 3\nsecond  ACGT 4\n        ** *\n\nfirst   TGCA 7\nsecond  TG-- 6\n"
STOCKHOLM = "# STOCKHOLM 1.0\n#=GF ID family\nfirst AC.T\n#=GR first PP 99\nsecond ACGT\n\nfirst TGCA\nsecond TG--\n//\n"


def nexus(settings, matrix, before=""):
    sizes = "dimensions ntax=2 nchar=8;"
    return f"#NEXUS\nbegin data; {sizes} {before}\nformat {settings};\nmatrix\n{matrix}\n;\nend;\n"


DOTS = "dots are read as the first row's letters"
MATRIX = "first AC-TTGCA\nsecond ACGTTG--"
SITES = ["".join(pair) for pair in zip(*ROWS.values(), strict=True)]
ORDINARY = {
    "clustal with descriptions": "Kalign (3.3.5) multiple sequence alignment\n\nfirst tail  fibre     AC-TTGCA\nsecond Ad 5           ACGTTG--\n",
    "clustal with two blanks in a row": "CLUSTAL\n\nfirst    AC-T  TGCA\nsecond   ACGT  TG--\n",
    "clustal whose rows change order": "CLUSTAL\n\nfirst AC-T\nsecond ACGT\n\nsecond TG--\nfirst TGCA\n",
    "clustal with uneven lines": "CLUSTAL\n\nfirst AC-TT\nsecond ACG\n\nfirst GCA\nsecond TTG--\n",
    "clustal with species after the names": "CLUSTAL\n\nfirst Homo sap AC-TTGCA\nsecond Mus mus ACGTTG--\n",
    "clustal with annotation": f"CLUSTAL\n\n!SS_first ..AAAA..\nConservation: 99 9\n{MATRIX}\nConsensus_ss: hhhhhhhh\n",
    "phylip with its trees": f"2 8\n{MATRIX}\n\n 1\n(first,second);\n",
    "nexus with a block in a comment": nexus("datatype=dna", MATRIX, "[begin paup;]"),
    "nexus with labels=no": nexus("labels=no", "AC-TTGCA\nACGTTG--", "taxlabels first second;"),
    "clustal spaced double": CLUSTAL.replace("\n", "\n\n"),
    "stockholm without blank lines": "# STOCKHOLM 1.0\nfirst AC-TT\nsecond ACGTT\nfirst GCA\nsecond G--\n//\n",
    "msf with descriptions": "x MSF: 8 ..\nName: first fibre Len: 8\nName: second Len: 8\n//\nfirst fibre  AC.TTGCA\nsecond  ACGTTG~~\n",
    "phylip sequential and numbered": "2 8\nfirst AC-T\n   5 TGCA\nsecond ACGT\n   5 TG--\n",
    "paml with names on their own lines": " 2 8 GC\nfirst\nAC- TTG CA\nsecond\nACG TTG --\n\n// notes\nfrom a paper\n",
    "paml with genes": "2 8 G\nG 2 5 3\nfirst  AC-TTGCA\nsecond  ACGTTG--\n",
    "paml interleaved": "2 8 I\nfirst\nsecond\n1\nAC-T\nACGT\n5\nTGCA\nTG--\n",
    "nexus interleaved": nexus(
        "datatype=dna interleave", "first AC-T [a; note]\nsecond ACGT\n\nfirst TGCA\nsecond TG--"
    ),
    "nexus mixed": nexus("datatype=mixed(DNA:1-4, DNA:5-.) interleave=no", MATRIX),
    "nexus transposed": nexus(
        "datatype=dna transpose",
        "\n".join(f"c{i} {x}" for i, x in enumerate(SITES)),
        "taxlabels first 'second';",
    ),
    "nexus transposed without labels": nexus(
        "transpose nolabels", "\n".join(SITES), "taxlabels first second;"
    ),
    "nexus beside morphology": nexus("datatype=standard", "first 01010101\nsecond 01010101")
    + nexus("datatype=dna", MATRIX)[6:],
    "modeller's pir": "C; a note\n>P1;first\nstructureX:1abc:1:A\nAC/TTGCA*\n\n>P1;second\n\nACGTTG--*\nC; another\n",
    "a table": "name,sequence\nfirst,AC-TTGCA\nsecond,ACGTTG--\n",
    "clustal with counts": CLUSTAL,
    "t-coffee after a blank line": "\nT-COFFEE, Version_11\n\nfirst AC-T TGCA\nsecond ACGT TG--\n",
    "stockholm in blocks": STOCKHOLM,
    "stockholm below pages of annotation, as from Pfam": STOCKHOLM.replace(
        "#=GF ID family\n", "#=GS first DR PDB; 1ABC A; 1-8;\n" * 3_000
    ),
    "nexus below pages of blank lines": nexus("datatype=dna", MATRIX).replace(
        "#NEXUS", "#NEXUS" + "\n" * 70_000
    ),
    "msf with a ruler and a short row": MSF,
    "phylip strict": " 2 8\nfirst     AC-TT GCA\nsecond    ACGTT G--\n",
    "phylip relaxed and wrapped": "2 8\nfirst AC-T\nTGCA\nsecond ACGT\nTG--\n",
    "phylip with names in each block": "2 8 I\nfirst AC-T\nsecond ACGT\n\nfirst TGCA\nsecond TG--\n",
    "nexus with its own marks": "#nexus\nbegin data; dimensions ntax=2 nchar=8; format datatype=dna gap=~ matchchar=.;\nmatrix\nfirst AC~TTGCA\nsecond ..G...~~\n;\nend;\nbegin trees; tree t = (((; end;\n",
}
DAMAGED = {
    "empty": ("", "empty"),
    "unaligned": (">a\nACGT\n>b\nAC\n", "'b' has 2 columns.*seqentropy align"),
    "clustal cut short": (CLUSTAL[:-15], "'second' has 4 columns"),
    "stockholm cut short": (STOCKHOLM[:-3], "'//'"),
    "stockholm twice": (STOCKHOLM * 2, "more than one"),
    "msf cut short": (MSF[:-22], "truncated"),
    "phylip too long": ("2 9\nfirst AC-TTGCA\nsecond ACGTTG--\n", "declares 2 rows of 9"),
    "phylip with a row more": ("1 8\nfirst AC-TTGCA\nsecond ACGTTG--\n", "declares 1 rows"),
    "phylip with dots": ("2 4\nfirst ACGT\nsecond A.A.\n", "a dot may be"),
    "stockholm with rows or blocks": (
        "# STOCKHOLM 1.0\na AC\nb AG\na GT\nb GT\n//\n",
        "more rows or more",
    ),
    "phylip in two ways": ("2 4\nA CC\nG T\nG C\nTAA\n", "two ways"),
    "nexus cut short": (nexus("datatype=dna", MATRIX)[:-12], "no matrix|NEXUS"),
    "one bare sequence": ("ACGT\n", "expected an alignment"),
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


@pytest.mark.parametrize(
    ("text", "parser"),
    [
        (CLUSTAL, ClustalIO.ClustalIterator),
        (STOCKHOLM, StockholmIO.StockholmIterator),
        (MSF, MsfIO.MsfIterator),
        (ORDINARY["phylip with names in each block"], PhylipIO.PhylipIterator),
        (ORDINARY["phylip relaxed and wrapped"], PhylipIO.SequentialPhylipIterator),
    ],
)
def test_the_rows_are_those_that_biopythons_parser_returns(text, parser, save, monkeypatch):
    parse = parser.__next__

    def backwards(self):
        alignment = parse(self)
        for record in alignment:
            record.seq = record.seq[::-1]
        return alignment

    monkeypatch.setattr(parser, "__next__", backwards)
    assert rows_of(se.read_alignment(save("a", text))) == {x: row[::-1] for x, row in ROWS.items()}


def test_nexus_rows_are_those_that_biopythons_parser_returns(save, monkeypatch):
    read = Nexus.Nexus.read

    def backwards(self, file):
        read(self, file)
        self.matrix = {name: row[::-1] for name, row in (self.matrix or {}).items()}

    monkeypatch.setattr(Nexus.Nexus, "read", backwards)
    assert rows_of(se.read_alignment(save("a", nexus("", MATRIX))))["first"] == "ACGTT-CA"


@pytest.mark.parametrize("name", ["a.fa", "a.a3m"])
def test_fasta_records_are_those_that_biopythons_parser_returns(name, save, monkeypatch):
    parse = FastaIO.SimpleFastaParser
    monkeypatch.setattr(FastaIO, "SimpleFastaParser", lambda x: ((a, b[::-1]) for a, b in parse(x)))
    assert rows_of(se.read_alignment(save(name, ">a\nACGT\n"))) == {"a": "TGCA"}
    assert next(se.read_sequences(name)).seq == "TGCA"


@pytest.mark.parametrize(
    "text",
    [
        "CLUSTAL\n\nMUSCLE AC\nMUSCLE AT\n\nMUSCLE GG\nMUSCLE CC\n",
        "# STOCKHOLM 1.0\nMUSCLE AC\nMUSCLE AT\n\nMUSCLE GG\nMUSCLE CC\n//\n",
        "MSF: 4 ..\nName: MUSCLE Len: 4\nName: MUSCLE Len: 4\n//\nMUSCLE AC\nMUSCLE AT\n\nMUSCLE GG\nMUSCLE CC\n",
    ],
)
def test_rows_of_one_name_are_neither_joined_nor_taken_for_a_header(text, save):
    found = se.read_alignment(save("a", text))
    assert (found.ids.tolist(), found.letters.tobytes()) == (["MUSCLE"] * 2, b"ACGGATCC")


def test_a_name_in_paml_may_hold_a_blank(save):
    found = se.read_alignment(save("a", "2 4\nHomo sapiens L.  ACGT\nPan troglodytes  ACGA\n"))
    assert rows_of(found) == {"Homo_sapiens_L.": "ACGT", "Pan_troglodytes": "ACGA"}


def test_genomes_in_sequential_phylip(save):
    rows = {name: random_text("ACGT", 12_000, seed) for seed, name in enumerate(["a1", "b2"])}
    wrapped = (
        f"{x} " + "".join(f"{row[i : i + 10]}\n" for i in range(0, 12_000, 10))
        for x, row in rows.items()
    )
    assert rows_of(se.read_alignment(save("a", "2 12000\n" + "".join(wrapped)))) == rows


@pytest.mark.parametrize(
    "layout",
    [
        ">a\n{}\n>b\n{}\n",
        "2 5\na {}\nb {}\n",
        "CLUSTAL\n\na {}\nb {}\n",
        "# STOCKHOLM 1.0\na {}\nb {}\n//\n",
        "MSF: 5 ..\nName: a Len: 5\nName: b Len: 5\n//\na {}\nb {}\n",
        "#NEXUS\nbegin data; dimensions ntax=2 nchar=5; matrix\na {}\nb {}\n; end;",
        "a\t{}\nb\t{}\n",
    ],
)
def test_dots_stand_for_the_first_row_in_any_format(layout, save):
    found = se.read_alignment(save("a", layout.format("AC-GT", "-..A.")))
    assert (rows_of(found)["b"], found.remarks) == ("-C-AT", (DOTS,))
    with pytest.warns(se.InputWarning, match=DOTS):
        assert list(se.read_sequences("a"))[1].seq == "-C-AT"


@pytest.mark.parametrize(
    "rows", [["ACGT", "a..A"], ["AC.T", "..G."], ["A-GT", "C.TA"], ["ACGT", "ACGA", "...."]]
)
def test_other_dots_are_gaps(rows, save):
    found = se.read_alignment(save("a", fasta(*rows)))
    assert (list(rows_of(found).values()), found.remarks) == (rows, ())


def test_dots_mean_one_thing_throughout_a_long_file(save):
    with mock.patch.object(batch, "BATCH_BYTES", 1):
        found = se.read_alignment(save("a", fasta("ACGT", "....", "..A.")))
        assert (found.letters.tobytes(), found.remarks) == (b"ACGTACGTACAT", (DOTS,))
        with pytest.raises(se.InputError, match="'s3' has both"):
            se.read_alignment(save("a", fasta("ACGT", "..A.", "A..T")))


def test_hhsuites_annotation_is_not_counted_and_insertions_keep_their_dots(save):
    text = ">ss_conf\n98\n>aa_x\nME\n>q_consensus\nMe\n>q\nM.E\n>h\nMkE\n"
    found = se.read_alignment(save("a.a2m", text))
    assert (found.ids.tolist(), found.unaligned.tolist()) == (["q", "h"], ["M.E", "MkE"])
    assert "'ss_conf', 'aa_x', 'q_consensus'" in found.remarks[0]
    with pytest.warns(se.InputWarning, match="HH-suite"):
        assert [record.id for record in se.read_sequences("a.a2m")] == ["q", "h"]


@pytest.mark.parametrize("layout", ["", "interleave"])
def test_nexus_names_need_no_quotes(layout, save):
    rows = {"hCoV-19/USA/x:1|2020-01-01": "AC-TTGC*", "A/Fiji/3/2019(H1N1)": "ACGTTG--"}
    matrix = "\n".join(f"{name} {row}" for name, row in rows.items())
    assert (
        rows_of(se.read_alignment(save("a", nexus(f"datatype=protein {layout}", matrix)))) == rows
    )


def test_hhsuites_consensus_goes_though_a_hit_is_one_too(save):
    text = ">ss_pred\nCC\n>q_consensus\nME\n>q\nME\n>h_consensus\nMF\n"
    assert rows_of(se.read_alignment(save("a.a3m", text))) == {"q": "ME", "h_consensus": "MF"}


def test_a_null_may_end_an_alignment_but_not_stand_for_letters(save):
    rows = ">q\n" + "MKE" * 99 + "\n"
    assert len(se.read_alignment(save("a.a3m", f"{rows}\0{rows}\0"))) == 2
    with pytest.raises(se.InputError, match="at position 3"):
        se.read_alignment(save("b.a3m", f"{rows}>h\nMK\0\n"))


def test_samples_called_consensus_are_rows(save):
    assert len(se.read_alignment(save("a.a2m", ">a_consensus\nAC\n>b_consensus\nAT\n"))) == 2


def test_nexus_declares_its_alphabet_and_its_marks(save):
    found = se.read_alignment(
        save("a", nexus("datatype=protein missing=0", "a ACGTACGT\nb ACGU0{AC}(AG)T"))
    )
    assert (found.alphabet.name, rows_of(found)["b"]) == ("protein", "ACGU???T")


def test_each_matrix_and_molecule_of_nexus_is_an_alignment(save):
    mixed = nexus("datatype=mixed(dna:1-3,standard:4-5,protein:6-8)", "a ACG01MKE\nb ACT{01}1MKD")
    found = list(se.read_alignments(save("a", nexus("", MATRIX, "title COI;") + mixed[6:])))
    assert [(x.name, x.alphabet.name, x.letters[1].tobytes()) for x in found] == [
        ("COI", "dna", b"ACGTTG--"),
        ("a#2", "dna", b"ACT?????"),
        ("a#3", "protein", b"?????MKD"),
    ]
    assert found[1].remarks == ("5 columns of another data type are missing",)


def test_secondary_structure_is_joined_across_blocks(save):
    text = STOCKHOLM.replace("\n\n", "\n#=GC SS_cons <<..\n\n")
    whole = text.replace("//", "#=GC SS_cons ..>>\n//")
    assert se.read_alignment(save("a", whole)).secondary_structure == "<<....>>"
    with pytest.warns(se.InputWarning, match="SS_cons"):
        assert se.read_alignment(save("a", text)).secondary_structure is None


def test_a_mixed_range_may_take_every_other_column(save):
    text = nexus(r"datatype=mixed(dna:1-.\2,standard:2-.\2)", "a A0C0G1T1\nb A0C1G1A1")
    assert rows_of(se.read_alignment(save("a", text))) == {"a": "A?C?G?T?", "b": "A?C?G?A?"}
