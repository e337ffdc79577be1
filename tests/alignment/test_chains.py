import pytest
from Bio.SeqUtils import seq3

import seqentropy as se
from support import DATA

PROTEIN = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQAPILSRVGDGTQDNLSGAEK"


def pdb(chains):
    """Each chain is a list of (number, insertion code, letter)."""
    residues = ((name, *residue) for name, chain in chains.items() for residue in chain)
    return "".join(
        f"ATOM  {serial:5}  CA  {seq3(letter).upper()} {name}{number:4}{code:1}   {serial * 3.8:8.3f}   0.000   0.000  1.00 42.00           C\n"
        for serial, (name, number, code, letter) in enumerate(residues, 1)
    )


@pytest.fixture
def scored(save):
    def score(text, rows=(PROTEIN,), **settings):
        model = se.read_model(save("model", text))
        return model, se.structure_scores(
            rows, se.column_entropy(rows, **settings), model.structure
        )

    return score


def test_unresolved_residues_and_a_tag_shift_nothing(scored):
    resolved = [(100 + i, "", x) for i, x in enumerate(PROTEIN) if not 8 <= i < 16]
    _, scores = scored(pdb({"A": [(i, "", "H") for i in range(94, 100)] + resolved}))
    assert (scores.number - scores.column).tolist() == [99] * len(resolved)


def test_insertion_codes_are_residues_of_their_own(scored):
    model, scores = scored(
        pdb({"A": [(1 + i // 2, " A"[i % 2], x) for i, x in enumerate(PROTEIN)]})
    )
    assert scores.column.tolist() == list(range(1, len(PROTEIN) + 1))
    assert "\t/A:1A\t1.000000\n" in model.scored(scores, "defattr")


@pytest.mark.parametrize("kind", ["pdb", "mmcif"])
def test_a_foreign_chain_is_reported_and_keeps_no_b_factor(kind, scored, save):
    chains = {"A": PROTEIN, "B": "WCWCPHNDYMWCPHNDYM"}
    with pytest.warns(se.InputWarning, match="'B'"):
        model, scores = scored(
            pdb({name: [(i, "", x) for i, x in enumerate(text)] for name, text in chains.items()})
        )
    written = se.read_model(save("out", model.scored(scores, kind)))
    assert written.format == kind
    assert {(atom.full_id[2], atom.bfactor) for atom in written.structure.get_atoms()} == {
        ("A", 1),
        ("B", -1),
    }


@pytest.mark.parametrize("kind", ["pdb", "mmcif"])
def test_selenomethionine_is_scored_as_the_residue_that_it_is(kind, scored, save):
    text = pdb({"A": [(i, "", x) for i, x in enumerate(PROTEIN)]})
    model, scores = scored(text.replace("ATOM      1  CA  MET", "HETATM    1  CA  MSE"))
    assert {
        atom.bfactor
        for atom in se.read_model(save("out", model.scored(scores, kind))).structure.get_atoms()
    } == {1}


def test_a_truncated_model_is_refused_by_line(scored):
    with pytest.raises(se.InputError, match="line 2"):
        scored(pdb({"A": [(1, "", "M"), (2, "", "K")]})[:-40])


def test_a_model_that_matches_no_row_is_refused(scored):
    with pytest.raises(se.InputError, match="no chain"):
        scored(pdb({"A": [(i, "", x) for i, x in enumerate("WCWCPHNDYMWCPHNDYM")]}))


def test_each_chain_of_haemoglobin_finds_its_own_kind():
    globins, model = (
        se.read_alignment(DATA / "globins.sto"),
        se.read_model(DATA / "haemoglobin.pdb.gz"),
    )
    scores = se.structure_scores(globins, se.column_entropy(globins), model.structure)
    assert [match.row[:3] for match in scores.matches] == ["HBA", "HBB", "HBA", "HBB"]
    assert scores.by_residue()["A", 87, ""] == scores.by_residue()["B", 92, ""] == 1
    lines = model.scored(scores).splitlines()
    assert {line[60:66] for line in lines if line.startswith("HETATM")} == {" -1.00"}
    assert any(line.startswith("HELIX") for line in lines)
