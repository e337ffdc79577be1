import pytest

import seqentropy as se
from support import random_text

LONG = random_text("ACGT", 60)
PEPTIDES = [("pepA", "MKVLAAGIVG"), ("pepB", "MKKKKE")]
NUMBERED = [("1", "MKVLAAGIVG"), ("2", "MKKKKE")]
READ_AS = {
    "one line": ("ACGTACGT\n", [("sequence", "ACGTACGT")]),
    "one line in groups": ("acg tac gt\n", [("sequence", "acgtacgt")]),
    "numbered at the left": ("  1 acgt acgt\n  9 gg\n", [("sequence", "acgtacgtgg")]),
    "numbered at the right": ("MKVL 4\nEE 6\n", [("sequence", "MKVLEE")]),
    "under a ruler": (" 2  4  6\nMK VL EE\n 8\nMK\n", [("sequence", "MKVLEEMK")]),
    "wrapped": (f"{LONG}\n{LONG}\nAC\n", [("sequence", LONG * 2 + "AC")]),
    "wrapped at fifty": (f"{LONG[:50]}\nAC\n", [("sequence", LONG[:50] + "AC")]),
    "too narrow to be wrapped": (f"{LONG[:49]}\nAC\n", [("1", LONG[:49]), ("2", "AC")]),
    "long and uneven": (f"{LONG}\nAC\n{LONG}\n", [("1", LONG), ("2", "AC"), ("3", LONG)]),
    "a list": ("MKVLAAGIVG\n\nMKKKKE\n", NUMBERED),
    "a list in small letters": ("mkvle\nmke\n", [("1", "mkvle"), ("2", "mke")]),
    "a list that begins with PEPTIDE": ("PEPTIDE\nMKE\n", [("1", "PEPTIDE"), ("2", "MKE")]),
    "a usual heading": ("SEQUENCE\nMKVLAAGIVG\nMKKKKE\n", NUMBERED),
    "names and no header": ("pepA MKVLAAGIVG\npepB  MKKKKE\n", PEPTIDES),
    "names and equal rows": (f"a {LONG}\nb {LONG}\n", [("a", LONG), ("b", LONG)]),
    "numbers as names": ("7\tMKVLAAGIVG\n8\tMKKKKE\n", [("7", "MKVLAAGIVG"), ("8", "MKKKKE")]),
    "counts": ("MKVLAAGIVG 120\nMKKKKE 12\n", NUMBERED),
    "as R writes it": ('"","name","seq"\n"1","pepA","MKVLAAGIVG"\n"2","pepB","MKKKKE"\n', PEPTIDES),
    "as pandas writes it": ("\tseq\npepA\tMKVLAAGIVG\npepB\tMKKKKE\n", PEPTIDES),
    "names last": ("Peptide;Gene;Peptide ID\nMKVLAAGIVG;ALB;pepA\n;;\nMKKKKE;INS;pepB\n", PEPTIDES),
    "a title and an empty column": (
        "Our hits\n,clone,seq\n,pepA,MKVLAAGIVG\n,pepB,MKKKKE\n",
        PEPTIDES,
    ),
    "a header alone": ("barcode\n", []),
    "a name like a heading": (
        "pepA,MKVLAAGIVG\nmy seq,MKKKE\n",
        [("pepA", "MKVLAAGIVG"), ("my", "MKKKE")],
    ),
    "a first name like a heading": ("my seq,MKVLAAGIVG\n", [("my", "MKVLAAGIVG")]),
    "what pandas and databases write for none": (
        "id,seq\na,MKE\nb,nan\nc,NULL\n",
        [("a", "MKE"), ("b", ""), ("c", "")],
    ),
    "BioMart's table": (
        "Peptide\tGene stable ID\nMKE\ta\nSequence unavailable\tb\n",
        [("a", "MKE"), ("b", "")],
    ),
    "primers in threes": ("Name,Sequence\np,ACG TAC G\n", [("p", "ACGTACG")]),
    "an empty row last": ("clone,seq\npepA,MKVLAAGIVG\npepB,MKKKKE\n,\n", PEPTIDES),
    "holes": ("id,seq\na,MKE\nb,\nc,NA\n", [("a", "MKE"), ("b", ""), ("c", "")]),
}
PAIRS = "clone,heavy,light\na,EVQLVE,DIQMTQ\nb,QVQLQE,EIVLTQ\n"


def read(path, **options):
    return [(record.id, str(record.seq)) for record in se.read_sequences(path, **options)]


@pytest.mark.parametrize(
    ("heading", "row"), [("DNA", "ACGTAC"), ("PROTEIN", "MKVLE"), ("protein", "mkvle")]
)
def test_the_name_of_a_molecule_is_no_sequence(heading, row, save):
    with pytest.warns(se.InputWarning, match="taken as a header"):
        assert read(save("a", f"{heading}\n{row}\n")) == [("1", row)]


@pytest.mark.parametrize("rows_above", [1, 300])
@pytest.mark.parametrize("cell", ["not determined", "5'-ACGT", "see 12"])
def test_a_cell_that_is_no_sequence_is_named(cell, rows_above, save):
    with pytest.raises(se.InputError, match=f"'b' has .{cell}., which is no sequence"):
        read(save("a", "id,seq\n" + "a,MKVLE\n" * rows_above + f"b,{cell}\n"))


@pytest.mark.parametrize("name", READ_AS)
def test_the_layout_says_what_a_record_is(name, save):
    text, records = READ_AS[name]
    assert read(save("a", text)) == records


def test_reads_that_differ_only_far_down_are_not_joined(save):
    assert len(read(save("a", f"{LONG}\n" * 500 + f"AC\n{LONG}\n"))) == 502


def test_full_lines_of_one_width_could_be_either(save):
    path = save("a", f"{LONG}\n" * 3)
    with pytest.warns(se.InputWarning, match="joined.*'lines'"):
        assert read(path) == [("sequence", LONG * 3)]
    with pytest.warns(se.InputWarning, match="rows"):
        assert len(se.read_alignment(path)) == 3
    assert len(read(path, input_format="lines")) == 3
    assert read(save("b", "ACG\nTA\n"), input_format="letters") == [("sequence", "ACGTA")]


@pytest.mark.parametrize("column", ["light", "3"])
def test_a_column_is_picked_by_name_or_number(column, save):
    assert read(save("a", PAIRS), column=column) == [("a", "DIQMTQ"), ("b", "EIVLTQ")]
    assert se.read_alignment("a", column=column).letters.tobytes() == b"DIQMTQEIVLTQ"


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (PAIRS, None, "'heavy', 'light'. Use `column`"),
        (PAIRS, "medium", "'clone', 'heavy', 'light'"),
        (">a\nACGT\n", "1", "this is a FASTA file"),
        ("outlook,windy\nsunny,FALSE\nrainy,FALSE\n", None, "expected sequences"),
        ("0.81\n0.79\n", None, "numbers|expected sequences"),
        ("a MKVLE\nb MKILE\n\na GGHHE\nb GGHHE\n", None, "SELEX"),
        ("id,seq\n" + "a,MKE\n" * 3 + "b,x,MKE\n", None, "'b,x,MKE' has 3 cells"),
    ],
)
def test_what_is_unclear_is_refused(text, column, cause, save):
    with pytest.raises(se.InputError, match=cause):
        read(save("a", text), column=column)


@pytest.mark.parametrize("heading", ["My hits", "PRIMER", "Guide", "3"])
def test_an_unusual_heading_is_named_in_a_warning(heading, save):
    with pytest.warns(se.InputWarning, match=f"'{heading}', is taken as a header"):
        assert [x for _, x in read(save("a", f"{heading}\nACGT\nGGCC\nTTAA\n"))] == [
            "ACGT",
            "GGCC",
            "TTAA",
        ]
