import numpy as np
import pandas as pd
import pytest
from Bio import Align

import seqentropy as se
from seqentropy.alignment.rows import Alignment, as_pieces

ROWS = ["AC-T", "ACGA"]
CELLS = list(map(list, ROWS))
STOCKHOLM = "# STOCKHOLM 1.0\na ACGTA\nb AC-TT\nc GCGTC\n#=GC SS_cons <.:.>\n//\n"


def joined(thing):
    return Alignment.joined(as_pieces(thing))


def rows_of(alignment):
    return {record.id: str(record.seq) for record in alignment}


@pytest.mark.parametrize(
    "thing",
    [
        CELLS,
        np.array(CELLS),
        np.array(CELLS, "S1", order="F"),
        np.array(CELLS, object),
        np.array(CELLS, "S1").view(np.uint8),
        np.array(ROWS),
        pd.DataFrame(CELLS),
        Align.Alignment(["ACT", "ACGA"], np.array([[0, 2, 2, 3], [0, 2, 3, 4]])),
    ],
)
def test_a_matrix_of_letters_is_an_alignment(thing):
    assert rows_of(joined(thing)) == {"1": "AC-T", "2": "ACGA"}


@pytest.mark.parametrize(
    "thing",
    [pd.DataFrame(CELLS, ["x", "y"]), pd.Series(ROWS, ["x", "y"]), {"x": "AC-T", "y": "ACGA"}],
)
def test_labels_name_the_rows(thing):
    assert rows_of(joined(thing)) == {"x": "AC-T", "y": "ACGA"}


@pytest.mark.parametrize("cell", ["", " ", "1", "GG", None])
def test_a_cell_that_is_not_one_letter_is_refused(cell):
    with pytest.raises(se.InputError, match="one letter"):
        joined([["A", cell], ["A", cell]])


def test_scikit_bios_alignment_keeps_its_names_and_alphabet():
    skbio = pytest.importorskip("skbio")
    rows = [skbio.Protein(row, {"id": name}) for name, row in zip("xy", ROWS, strict=True)]
    found = joined(skbio.TabularMSA(rows))
    assert (rows_of(found), found.alphabet.name) == ({"x": "AC-T", "y": "ACGA"}, "protein")


def test_biotites_alignment_keeps_its_gaps_and_alphabet():
    align = pytest.importorskip("biotite.sequence.align")
    from biotite.sequence import ProteinSequence

    rows = [ProteinSequence(row.replace("-", "")) for row in ROWS]
    found = joined(align.Alignment(rows, align.Alignment.trace_from_strings(ROWS)))
    assert (rows_of(found), found.alphabet.name) == ({"1": "AC-T", "2": "ACGA"}, "protein")


def test_rows_and_columns_can_be_sliced(save):
    whole = se.read_alignment(save("a", STOCKHOLM))
    assert rows_of(whole[1:]) == {"b": "AC-TT", "c": "GCGTC"}
    assert rows_of(whole[[2, 0], [4, 0]]) == {"c": "CG", "a": "AA"}
    assert rows_of(whole[whole.ids != "b", ::2]) == {"a": "AGA", "c": "GGC"}
    assert whole[:, 2:].secondary_structure == ":.>"
    assert (whole[-1].id, str(whole[1, 1:3].seq)) == ("c", "C-")
    assert se.column_entropy(whole[:2, 3:])["entropy"].tolist() == [0, 1]
    with pytest.raises(IndexError):
        whole[3]


def test_an_alignments_rows_are_sequences_and_stay_as_they_were(save):
    whole = se.read_alignment(save("a.fa", f">a\n{'A' * 40}\n>b\n{'AC' * 20}\n"))
    assert se.sequence_table(whole)["entropy"].tolist() == [0, 1]
    whole.to_batch().letters[:] = ord("N")
    assert rows_of(whole)["a"] == "A" * 40
