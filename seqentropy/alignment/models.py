"""A 3D model as it was read, and the residues of its chains."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from seqentropy.alphabet import DNA, PROTEIN, Alphabet

if TYPE_CHECKING:
    from Bio.PDB.Structure import Structure

ResidueId = tuple[str, int, str]
"""Chain, number and insertion code."""

# Simulation packages rename residues by their protonation, and CHARMM spells out the bases.
_RENAMED = {
    PROTEIN: {"CYX": "C", "CYM": "C", "ASH": "D", "GLH": "E", "LYN": "K"}
    | dict.fromkeys(("HSD", "HSE", "HSP", "HID", "HIE", "HIP"), "H"),
    DNA: {"ADE": "A", "CYT": "C", "GUA": "G", "THY": "T", "URA": "U"},
}


@dataclass(frozen=True)
class ModelFile:
    """What it takes to write a model back with scores. `Model` describes the fields."""

    source: str
    format: str
    text: str = field(repr=False)
    structure: "Structure"
    path: str | None
    atoms: tuple[ResidueId | None, ...] = field(repr=False)
    chains_named_by: str | None


class Residue(NamedTuple):
    number: int
    insertion: str
    letter: str


def residue_letter(name: str, alphabet: Alphabet) -> str | None:
    """Return the letter for a residue's name. A modified residue counts as its parent."""
    from Bio.Data.PDBData import nucleic_letters_3to1_extended, protein_letters_3to1_extended

    letters = nucleic_letters_3to1_extended if alphabet == DNA else protein_letters_3to1_extended
    name = f"{name.strip():3}"
    return _RENAMED[alphabet].get(name) or letters.get(name)


def is_polymer(name: str) -> bool:
    """Say whether a residue's name is that of an amino acid or a nucleotide."""
    return bool(residue_letter(name, PROTEIN) or residue_letter(name, DNA))


def chains_of(
    structure: "Structure", alphabet: Alphabet
) -> Iterator[tuple[str, tuple[Residue, ...]]]:
    """Yield every chain that holds a polymer, with those of its residues that fit the alphabet."""
    chains: dict[str, Any] = {}
    for chain in structure.get_chains():
        chains.setdefault(chain.id, chain)  # the models of an ensemble repeat their chains
    backbone = "P" if alphabet == DNA else "CA"
    for name, chain in chains.items():
        if any(is_polymer(x.resname) and not _is_hetero(x) for x in chain):
            residues = (
                Residue(x.id[1], x.id[2].strip(), letter)
                for x in chain
                if (letter := residue_letter(x.resname, alphabet))
                and (backbone in x or not _is_hetero(x))
            )
            yield name, tuple(residues)


def _is_hetero(residue: Any) -> bool:
    return bool(residue.id[0].strip())
