import shutil
import subprocess
from pathlib import Path

import pytest
from Bio.SeqUtils import seq3

import seqentropy as se
from support import DATA, fasta, near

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
        return model, se.structure_scores(rows, se.column_entropy(rows, **settings), model)

    return score


def test_unresolved_residues_and_a_tag_shift_nothing(scored):
    resolved = [(100 + i, "", x) for i, x in enumerate(PROTEIN) if not 8 <= i < 16]
    _, scores = scored(pdb({"A": [(i, "", "H") for i in range(94, 100)] + resolved}))
    assert (scores.number - scores.column).tolist() == [99] * len(resolved)


@pytest.mark.parametrize("number", ["A000", "271a", "****"])
def test_water_may_be_numbered_past_9999(number, scored):
    water = f"ATOM  *****  OH2 TIP3W{number}       0.000   0.000   0.000  1.00  0.00      WT1  O\n"
    model, scores = scored(pdb({"A": [(i, "", x) for i, x in enumerate(PROTEIN, 1)]}) + water)
    assert scores.number.tolist() == list(range(1, len(PROTEIN) + 1))
    assert f"TIP3W{number}" in model.scored(scores)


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


MUTANT = PROTEIN[:2] + "W" + PROTEIN[3:]
"""Beside `PROTEIN`, it gives the third column an entropy of 1 bit."""
ENTROPY = [0, 0, 1] + [0] * (len(PROTEIN) - 3)


def chain(letters, name="A", segment=""):
    lines = pdb({name: [(i, "", x) for i, x in enumerate(letters, 1)]}).splitlines()
    return "".join(f"{line[:72]}{segment:4}{line[76:]}\n" for line in lines)


def mmcif(*chains, head=""):
    """As few columns as gemmi writes. Each chain is its letters, its id and its segment."""
    names = "id type_symbol label_atom_id label_comp_id label_asym_id Cartn_x Cartn_y Cartn_z auth_seq_id auth_asym_id"
    atoms = (
        f"{i} C CA {seq3(x).upper()} {segment} {3.8 * i:.1f} 0 0 {i} {name}\n"
        for letters, name, segment in chains
        for i, x in enumerate(letters, 1)
    )
    return (
        f"data_x\n{head}loop_\n"
        + "".join(f"_atom_site.{x}\n" for x in names.split())
        + "".join(atoms)
    )


@pytest.fixture
def structure(run, save):
    def ran(model, *options, status=0):
        files = save("a.fa", fasta(PROTEIN, MUTANT)), save("model", model)
        return run("structure", *files, "--score", "entropy", *options, status=status)

    return ran


def b_factors(path):
    return [atom.bfactor for atom in se.read_model(path).structure.get_atoms()]


TWO_CHAINS = {
    "segments": (chain(PROTEIN, " ", "PROA") + chain(PROTEIN[1:], " ", "PROB"), ["PROA", "PROB"]),
    "segments of one id": (chain(PROTEIN, "P", "P1") + chain(PROTEIN[1:], "P", "P2"), ["P1", "P2"]),
    "ids in one segment": (
        chain(PROTEIN, "A", "1ABC") + chain(PROTEIN[1:], "B", "1ABC"),
        ["A", "B"],
    ),
    "numbers start again": (chain(PROTEIN) + "TER\n" + chain(PROTEIN[1:]), ["A", "A#2"]),
    "mmCIF": (mmcif((PROTEIN, "AA", "A"), (PROTEIN[1:], "AB", "B")), ["AA", "AB"]),
    "mmCIF segments": (
        mmcif((PROTEIN, "''", "PROA"), (PROTEIN[1:], "''", "PROB")),
        ["PROA", "PROB"],
    ),
}


@pytest.mark.parametrize("case", TWO_CHAINS)
def test_each_chain_gets_its_own_scores(case, structure):
    model, names = TWO_CHAINS[case]
    assert list(dict.fromkeys(structure(model, "--format", "tsv").column("chain"))) == names
    for output in ("own_format", "out.cif"):
        structure(model, "-o", output)
        assert b_factors(output) == ENTROPY + ENTROPY[1:]


def test_the_models_of_an_ensemble_are_one_chain(structure):
    structure("".join(f"MODEL {n:8}\n{chain(PROTEIN, ' ')}ENDMDL\n" for n in (1, 2)), "-o", "o.pdb")
    assert b_factors("o.pdb") == 2 * ENTROPY


def test_water_with_a_residues_number_is_not_scored(structure):
    water = chain("AAA").replace("CA  ALA", "OW  SOL")
    lines = structure(chain(PROTEIN) + water).out.splitlines()
    assert [float(line[60:66]) for line in lines] == [*ENTROPY, -1, -1, -1]


def test_mmcif_keeps_its_other_items_though_one_is_empty(structure):
    written = structure(mmcif((PROTEIN, "A", "A"), head="_struct.title ''\n_entry.id 1ABC\n")).out
    assert "_struct.title" in written
    assert "1ABC" in written


def test_the_table_has_a_row_for_each_residue(structure):
    resolved = [(i + 100, "", x) for i, x in enumerate(PROTEIN) if i]
    rows = structure(pdb({"B": resolved}), "--format", "tsv").out.splitlines()
    assert rows[:3] == [
        "chain\tnumber\tresidue\tcolumn\tscore",
        "B\t101\tK\t2\t0",
        "B\t102\tT\t3\t1",
    ]
    assert len(rows) == 1 + len(resolved)


def test_the_table_tells_insertion_codes_apart(structure):
    model = pdb({"A": [(1 + i // 2, " A"[i % 2], x) for i, x in enumerate(PROTEIN)]})
    assert structure(model, "--format", "tsv").column("insertion")[:3] == ["", "A", ""]


@pytest.mark.parametrize("reference", [[], ["--reference", "s1"], ["--reference", "r.fa"]])
def test_a_gene_is_translated_and_matched_to_the_chain(reference, run, save):
    gene = "ATGAAAACTGCTTATATTGCTAAACAACGTCAAATT"  # MKTAYIAKQRQI
    genomes = fasta("CC" + gene, "CC" + gene.replace("ACT", "TGG").replace("TAT", "TAC"))
    save("r.fa", ">r\nCC" + gene)
    files = save("a.fa", genomes), save("model", chain(PROTEIN[1:12]))
    genes = save("a.gff", "x\t.\tCDS\t3\t38\t.\t+\t0\tgene=g\n")
    options = "--score", "entropy", "--format", "tsv", *reference
    found = run("structure", *files, "--genes", genes, "--gene", "g", *options)
    assert found.numbers("column") == list(range(2, 13))
    assert found.numbers("score") == ENTROPY[1:12]
    assert "--translate" in run("structure", *files, status=1).err


def test_the_chimerax_scale_spans_the_scores_and_maroon_is_conserved(scored):
    rows = PROTEIN, MUTANT, MUTANT, MUTANT
    model, _ = scored(chain(PROTEIN), rows)
    profile = se.column_entropy(rows)
    by_entropy, by_information = (
        model.scored(se.structure_scores(rows, profile, model, score=x), "chimerax")
        for x in ("entropy", "information")
    )
    assert f'open "{model.path}" format pdb\n' in by_entropy
    assert "setattr /A:3 residues entropy 0.811278 create true\n" in by_entropy
    assert "0.000000,#a02060:0.405639,#fff3b0:0.811278,#10aab8 noValueColor #808080" in by_entropy
    assert "3.510650,#10aab8:3.916289,#fff3b0:4.321928,#a02060 " in by_information


def test_a_script_is_refused_where_a_viewer_would_confuse_chains(structure):
    assert "same id" in structure(TWO_CHAINS["numbers start again"][0], "-o", "o.pml", status=1).err


def test_the_pymol_script_holds_the_scores_and_their_range(structure):
    script = structure(TWO_CHAINS["segments"][0], "--format", "pymol").out
    assert "('PROA', '3'): 1.000000,\n" in script
    assert "('PROB', '2'): 1.000000,\n" in script
    assert "get((segi, resi), -1)" in script
    assert "0xa02060 0xfff3b0 0x10aab8, b > -0.5, minimum=0.000000, maximum=1.000000" in script


@pytest.mark.skipif(not shutil.which("pymol"), reason="PyMOL is not installed")
@pytest.mark.parametrize("case", ["segments", "mmCIF"])
def test_pymol_shows_the_ends_of_the_scale_and_grey(case, structure):
    water = "HETATM    1  O   HOH     2       0.000   9.000   0.000  1.00 42.00      PROB O\n"
    has_water = case == "segments"
    structure(TWO_CHAINS[case][0] + water * has_water, "-o", "o.pml")
    report = "iterate all, print(resn, resi, *cmd.get_color_tuple(color), file=open('rgb', 'a'))"
    # Debian's launcher runs whichever python3 comes first on the path.
    subprocess.run(
        [shutil.which("pymol"), "-cq", "o.pml", "-d", report],
        env={"PATH": "/usr/bin:/bin"},
        check=True,
    )
    atoms = map(str.split, Path("rgb").read_text().splitlines())
    colours = {(name, number): [255 * float(x) for x in rgb] for name, number, *rgb in atoms}
    assert colours["MET", "1"] == near([0xA0, 0x20, 0x60], 2)
    assert colours["THR", "3"] == colours["THR", "2"] == near([0x10, 0xAA, 0xB8], 2)
    assert colours.get(("HOH", "2")) == (near([0x80] * 3, 2) if has_water else None)


def test_a_bare_structure_gives_scores_that_its_model_can_write(scored):
    model, _ = scored(chain(PROTEIN))
    scores = se.structure_scores([PROTEIN], se.column_entropy([PROTEIN]), model.structure)
    assert model.scored(scores) == chain(PROTEIN).replace("42.00", " 1.00")
    with pytest.raises(se.InputError, match="read_model"):
        se.write(scores, "out.pdb")


@pytest.mark.parametrize("rows", [[PROTEIN], ["W" * 49, PROTEIN]])
def test_a_rows_insertions_in_a3m_are_matched_but_have_no_column(rows, save):
    *others, row = rows
    inserted = row[:10] + row[10:14].lower() + row[14:]
    alignment = se.read_alignment(save("a.a3m", fasta(*others, inserted)))
    profile = se.column_entropy(alignment, reference=f"s{len(rows)}")
    scores = se.structure_scores(alignment, profile, se.read_model(save("model", chain(PROTEIN))))
    assert scores.number.tolist() == [*range(1, 11), *range(15, 54)]
    assert scores.column.tolist() == list(range(1, 50))


def test_a_nucleic_acid_chain_is_scored(scored):
    rna = "GCGGAUUUAGCUCAGUUGGGAGAGC"
    lines = chain("A" * len(rna)).splitlines(keepends=True)
    text = "".join(
        x.replace("CA  ALA", f"P     {base}") for x, base in zip(lines, rna, strict=True)
    )
    _, scores = scored(text, ["AAA" + rna])
    assert scores.column.tolist() == list(range(4, 4 + len(rna)))
