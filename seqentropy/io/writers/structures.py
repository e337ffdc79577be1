"""Writing residues' scores: as a model's B-factors, or for PyMOL and ChimeraX."""

import functools
import io
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from seqentropy.alignment.models import ModelFile, is_polymer
from seqentropy.alignment.structure import ResidueScores
from seqentropy.errors import InputError
from seqentropy.io.writers.delimited import encode_text
from seqentropy.io.writers.viewers import chimerax_attributes, chimerax_script, pymol_script

ATOM_RECORDS = ("ATOM  ", "HETATM")
UNSCORED = -1.0

_FOR_VIEWERS = {"defattr": chimerax_attributes, "pymol": pymol_script, "chimerax": chimerax_script}


def scored_text(scores: ResidueScores, format: str) -> str:
    if format in _FOR_VIEWERS:
        return _FOR_VIEWERS[format](scores)
    if (model := scores.model) is None:
        raise InputError("To write a model, give structure_scores what read_model returned.")
    if format != model.format:
        return _converted(model, scores, format)
    by_residue = scores.by_residue()
    values = [by_residue.get(atom, UNSCORED) if atom else UNSCORED for atom in model.atoms]
    return (_scored_pdb if format == "pdb" else _scored_mmcif)(model.text, values)


def _write(
    format: str, blocks: Iterable[ResidueScores], stream: BinaryIO, threads: int | None
) -> None:
    stream.write(encode_text(scored_text(ResidueScores.joined(blocks), format)))


write_pdb = functools.partial(_write, "pdb")
write_mmcif = functools.partial(_write, "mmcif")
write_defattr = functools.partial(_write, "defattr")
write_pymol = functools.partial(_write, "pymol")
write_chimerax = functools.partial(_write, "chimerax")


def _scored_pdb(text: str, values: list[float]) -> str:
    """Edit the lines in place, since Biopython's writer would keep only the atoms."""
    each = iter(values)
    return "".join(
        f"{x[:60]:60}{next(each):6.2f}{x[66:]}\n" if x.startswith(ATOM_RECORDS) else f"{x}\n"
        for x in text.rstrip("\n").split("\n")
        if not x.startswith(("ANISOU", "SIGUIJ"))
    )


def _scored_mmcif(text: str, values: list[float]) -> str:
    items = mmcif_items(text) | {"_atom_site.B_iso_or_equiv": [f"{x:.4f}" for x in values]}
    return mmcif_text({k: x for k, x in items.items() if not re.match(r"_atom_site[._]aniso", k)})


def mmcif_items(text: str) -> dict[str, Any]:
    from Bio.PDB.MMCIF2Dict import MMCIF2Dict

    return dict(MMCIF2Dict(io.StringIO(text.lstrip())))


def mmcif_text(items: dict[str, Any]) -> str:
    from Bio.PDB.mmcifio import MMCIFIO

    writer = MMCIFIO()
    # The writer fails on an empty string, but quotes a blank one.
    writer.set_dict({k: v if k == "data_" else [x or " " for x in v] for k, v in items.items()})
    writer.save(text := io.StringIO())
    return text.getvalue()


def _converted(model: ModelFile, scores: ResidueScores, format: str) -> str:
    from Bio.PDB.mmcifio import MMCIFIO
    from Bio.PDB.PDBExceptions import PDBIOException
    from Bio.PDB.PDBIO import PDBIO

    structure, by_residue = model.structure.copy(), scores.by_residue()
    for chain in structure.get_chains():
        for residue in chain.get_unpacked_list():
            score = by_residue.get((chain.id, residue.id[1], residue.id[2].strip()), UNSCORED)
            for atom in residue.get_unpacked_list():
                atom.bfactor = round(score, 4) if is_polymer(residue.resname) else UNSCORED
                atom.occupancy = 1.0 if atom.occupancy is None else atom.occupancy
    writer: Any = PDBIO() if format == "pdb" else MMCIFIO()
    writer.set_structure(structure)
    try:
        writer.save(text := io.StringIO())
    except PDBIOException as error:
        problem = f"the PDB format cannot hold this model ({error}). Write .cif."
        raise InputError(problem, file=model.source) from None
    return text.getvalue()
