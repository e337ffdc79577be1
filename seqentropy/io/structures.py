"""Reading PDB and mmCIF models."""

import dataclasses
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from seqentropy.alignment.models import ModelFile, is_polymer
from seqentropy.alignment.structure import MODEL_FORMATS, ResidueScores
from seqentropy.errors import InputError, require_choice
from seqentropy.io.chains import FileResidue, chain_names
from seqentropy.io.entries import parser_errors
from seqentropy.io.formats import refuse_foreign_format
from seqentropy.io.streams import StrPath, open_text
from seqentropy.io.writers.structures import ATOM_RECORDS, mmcif_items, mmcif_text, scored_text

if TYPE_CHECKING:
    from Bio.PDB.Structure import Structure

# Columns that Biopython insists on, though mmCIF does not and gemmi or ESMFold may leave them out.
_MMCIF_DEFAULTS = {
    "label_alt_id": ".",
    "pdbx_PDB_ins_code": "?",
    "pdbx_PDB_model_num": "1",
    "occupancy": "1",
    "B_iso_or_equiv": "0",
}
_ODD_NUMBER = r"(?m)^((?:ATOM  |HETATM).{11}(...)..)(?![ \d-]{4}).{4}"


class Model(ModelFile):
    """A 3D model, as `read_model` returns it.

    Attributes
    ----------
    structure
        The atoms, as a Bio.PDB structure.
    format
        "pdb" or "mmcif".
    source, text
        The file's name and its content.
    path
        Where a viewer's script finds the file. `None` if it came through a pipe.
    atoms
        The chain, number and insertion code of each atom in the file. `None` for a ligand's.
    chains_named_by
        "chain" or "segment": the ids that tell its chains apart. `None` if neither does.
    """

    def scored(self, scores: ResidueScores, format: str | None = None) -> str:
        """Return the text that `write` would put in a file.

        Parameters
        ----------
        scores
            What `structure_scores` returned for this model.
        format
            "pdb" or "mmcif" for the model with the scores as B-factors, "pymol" or "chimerax"
            for a script that colours it, or "defattr". By default the model's own format.

        Returns
        -------
        str

        Examples
        --------
        >>> import seqentropy as se
        >>> globins = se.read_alignment("data/globins.sto")
        >>> model = se.read_model("data/haemoglobin.pdb.gz")
        >>> scores = se.structure_scores(globins, se.column_entropy(globins), model)
        >>> model.scored(scores, "defattr").splitlines()[0]
        'attribute: conservation'
        """
        format = format or self.format
        require_choice("format", format, MODEL_FORMATS)
        return scored_text(dataclasses.replace(scores, model=self), format)


def read_model(path: StrPath) -> Model:
    """Read a 3D model from a PDB or mmCIF file.

    Parameters
    ----------
    path
        The file, which may be compressed, or "-" for stdin. Its content shows its format.

    Returns
    -------
    Model
        For `structure_scores`. Chains that share an id are named by their segment ids.

    Examples
    --------
    >>> model = read_model("data/haemoglobin.pdb.gz")
    >>> model.format, [chain.id for chain in model.structure.get_chains()]
    ('pdb', ['A', 'B', 'C', 'D', ' '])
    """
    with open_text(path) as text:
        refuse_foreign_format(text, "a model")
        content = text.stream.read()
    format = "mmcif" if re.search(r"(?m)^\s*_atom_site\.", content) else "pdb"
    if format == "pdb":
        _require_whole_atoms(content, text.source)
    with parser_errors(text.source, format):
        if format == "pdb":
            tidied = re.sub(_ODD_NUMBER, _unnumbered_solvent, content)
            atoms = list(_pdb_residues(tidied))
            chains, named_by = chain_names(atoms)
            structure = _pdb_structure(tidied, chains)
        else:
            items = mmcif_items(content)
            atoms = list(_mmcif_residues(items))
            chains, named_by = chain_names(atoms)
            structure = _mmcif_structure(items, atoms, chains)
    ids = tuple(
        (chain, x.number, x.insertion) if is_polymer(x.name) else None
        for chain, x in zip(chains, atoms, strict=True)
    )
    stored = str(Path(path).resolve()) if str(path) != "-" and Path(path).is_file() else None
    return Model(text.source, format, content, structure, stored, ids, named_by)


def _require_whole_atoms(content: str, source: str) -> None:
    if not re.search(r"(?m)^(ATOM  |HETATM)", content):
        raise InputError("expected a PDB or mmCIF model, but it holds no atoms.", file=source)
    if short := re.search(r"(?m)^(ATOM  |HETATM).{0,47}$", content):
        line = content.count("\n", 0, short.start()) + 1
        raise InputError("an atom is cut short. Is the file truncated?", file=source, line=line)


def _unnumbered_solvent(atom: re.Match[str]) -> str:
    """Past 9,999, simulation packages number waters and ions with letters or stars."""
    return atom[0] if is_polymer(atom[2].strip()) else f"{atom[1]}   0"


def _pdb_residues(content: str) -> Iterator[FileResidue]:
    """Yield the residue of each atom."""
    models = chain_ends = 0
    for line in content.split("\n"):
        models += line.startswith(("MODEL", "ENDMDL"))
        chain_ends += line.startswith("TER")
        if line.startswith(ATOM_RECORDS):
            yield FileResidue(
                model=str(models),
                chain=line[21],
                segment=line[72:76].strip(),
                number=int(line[22:26]),
                insertion=line[26].strip(),
                name=line[17:20].strip(),
                is_hetero=line.startswith("HETATM"),
                chain_ends=chain_ends,
            )


def _pdb_structure(content: str, chains: list[str]) -> "Structure":
    from Bio.PDB.PDBParser import PDBParser

    # The format has one character for a chain, so a longer name is parsed under a stand-in.
    distinct = enumerate(dict.fromkeys(chains))
    stand_ins = {name: name if len(name) == 1 else chr(0x4E00 + i) for i, name in distinct}
    chain_ids = map(stand_ins.get, chains)
    lines = []
    for line in content.split("\n"):
        if line.startswith(ATOM_RECORDS):
            lines.append(f"{line[:21]}{next(chain_ids)}{line[22:]}")
        else:
            # The parser is strict about the other records. Blank lines keep its line numbers true.
            lines.append(line if line.startswith(("MODEL", "ENDMDL")) else "")
    structure: Structure = PDBParser(QUIET=True).get_structure(
        "model", io.StringIO("\n".join(lines))
    )
    names = {stand_in: name for name, stand_in in stand_ins.items()}
    for chain in structure.get_chains():
        if chain.id != names[chain.id]:
            chain.id = names[chain.id]
            for atom in chain.get_atoms():
                atom.set_parent(atom.get_parent())  # which renews its `full_id`
    return structure


def _mmcif_residues(items: dict[str, Any]) -> Iterator[FileResidue]:
    """Yield the residue of each atom. Viewers show `label_asym_id` as the segment."""

    def column(*names: str) -> list[str]:
        absent = ["?"] * len(items["_atom_site.Cartn_x"])
        found = next(filter(None, (items.get(f"_atom_site.{name}") for name in names)), absent)
        return ["" if value in (".", "?") else value.strip() for value in found]

    for model, chain, segment, number, insertion, name, record in zip(
        column("pdbx_PDB_model_num"),
        column("auth_asym_id", "label_asym_id"),
        column("label_asym_id"),
        column("auth_seq_id", "label_seq_id"),
        column("pdbx_PDB_ins_code"),
        column("label_comp_id", "auth_comp_id"),
        column("group_PDB"),
        strict=True,
    ):
        is_hetero = record == "HETATM" if record else not is_polymer(name)
        yield FileResidue(
            model, chain or " ", segment, int(number or 0), insertion, name, is_hetero
        )


def _mmcif_structure(
    items: dict[str, Any], atoms: list[FileResidue], chains: list[str]
) -> "Structure":
    from Bio.PDB.MMCIFParser import MMCIFParser

    columns = {key: x for key, x in items.items() if key.startswith(("_atom_site.", "data_"))}
    for name, default in _MMCIF_DEFAULTS.items():
        given = columns.get(f"_atom_site.{name}", "?" * len(atoms))
        columns[f"_atom_site.{name}"] = [default if x in (".", "?") else x for x in given]
    columns["_atom_site.auth_asym_id"] = chains
    columns["_atom_site.label_comp_id"] = [x.name for x in atoms]
    columns["_atom_site.group_PDB"] = ["HETATM" if x.is_hetero else "ATOM" for x in atoms]
    parser: Any = MMCIFParser(QUIET=True)
    structure: Structure = parser.get_structure("model", io.StringIO(mmcif_text(columns)))
    return structure
