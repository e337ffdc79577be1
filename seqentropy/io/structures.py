"""Reading PDB and mmCIF models, and writing them back with scores in place of B-factors."""

import io
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from seqentropy.alignment.structure import ResidueScores
from seqentropy.errors import InputError, require_choice
from seqentropy.io.entries import parser_errors
from seqentropy.io.streams import StrPath, open_text

if TYPE_CHECKING:
    from Bio.PDB.Structure import Structure

MODEL_SUFFIXES = {
    ".pdb": "pdb",
    ".ent": "pdb",
    ".cif": "mmcif",
    ".mmcif": "mmcif",
    ".defattr": "defattr",
}
MODEL_FORMATS = ("pdb", "mmcif", "defattr")
UNSCORED = -1.0

_Scores = dict[tuple[str, int, str], float]


@dataclass(frozen=True)
class Model:
    """A model as Bio.PDB reads it, beside the file's text, of which that keeps only the atoms."""

    source: str
    format: str
    text: str
    structure: "Structure"

    def scored(self, scores: ResidueScores, format: str | None = None) -> str:
        """Return the text of a file with the scores: "pdb", "mmcif" or ChimeraX's "defattr".

        Every B-factor is replaced, by -1 where there is no score. In the model's own format,
        which is the default, its other records are kept.
        """
        format = format or self.format
        require_choice("format", format, MODEL_FORMATS)
        if format == "defattr":
            return _attributes(scores)
        with parser_errors(self.source, format):
            text = self.text if format == self.format else self._converted(format)
            return (_scored_pdb if format == "pdb" else _scored_mmcif)(text, scores.by_residue())

    def _converted(self, format: str) -> str:
        from Bio.PDB.mmcifio import MMCIFIO
        from Bio.PDB.PDBExceptions import PDBIOException
        from Bio.PDB.PDBIO import PDBIO

        writer: Any = PDBIO() if format == "pdb" else MMCIFIO()
        writer.set_structure(self.structure)
        try:
            writer.save(text := io.StringIO())
        except PDBIOException as error:
            raise InputError(
                f"too large for PDB ({error}). Write .cif.", file=self.source
            ) from None
        return text.getvalue()


def read_model(path: StrPath) -> Model:
    """Read a PDB or mmCIF file, whichever its content shows."""
    from Bio.PDB.MMCIFParser import MMCIFParser
    from Bio.PDB.PDBParser import PDBParser

    with open_text(path) as text:
        content = text.stream.read()
    kind = "mmcif" if re.search(r"(?m)^\s*_atom_site\.", content) else "pdb"
    if kind == "pdb" and not re.search(r"(?m)^(ATOM  |HETATM)", content):
        raise InputError("expected a PDB or mmCIF model, but it holds no atoms.", file=text.source)
    if kind == "pdb" and (short := re.search(r"(?m)^(ATOM  |HETATM).{0,47}$", content)):
        line = content.count("\n", 0, short.start()) + 1
        raise InputError(
            "an atom is cut short. Is the file truncated?", file=text.source, line=line
        )
    parser: Any = PDBParser(QUIET=True) if kind == "pdb" else MMCIFParser(QUIET=True)
    with parser_errors(text.source, kind):
        # Only atoms are wanted of a PDB file, and the parser is strict about the rest.
        atoms = re.sub(r"(?m)^(?!ATOM  |HETATM|MODEL|ENDMDL).*", "", content)
        structure = parser.get_structure(
            "model", io.StringIO(atoms if kind == "pdb" else content.lstrip())
        )
    return Model(text.source, kind, content, structure)


def _is_ligand(record: str, residue: str) -> bool:
    """Water or a ligand may bear a residue's number. A modified residue is HETATM too."""
    from Bio.Data.PDBData import nucleic_letters_3to1_extended, protein_letters_3to1_extended

    name = f"{residue.strip():3}"
    is_residue = name in protein_letters_3to1_extended or name in nucleic_letters_3to1_extended
    return record == "HETATM" and not is_residue


def _scored_pdb(text: str, scores: _Scores) -> str:
    def scored(line: str) -> str:
        if not line.startswith(("ATOM  ", "HETATM")):
            return line
        place = line[21], int(line[22:26]), line[26].strip()
        score = UNSCORED if _is_ligand(line[:6], line[17:20]) else scores.get(place, UNSCORED)
        return f"{line[:60]:60}{score:6.2f}{line[66:]}"

    lines = text.rstrip("\n").split("\n")
    return "".join(f"{scored(x)}\n" for x in lines if not x.startswith(("ANISOU", "SIGUIJ")))


def _scored_mmcif(text: str, scores: _Scores) -> str:
    from Bio.PDB.MMCIF2Dict import MMCIF2Dict
    from Bio.PDB.mmcifio import MMCIFIO

    items = MMCIF2Dict(io.StringIO(text.lstrip()))
    atoms = {key.removeprefix("_atom_site."): column for key, column in items.items()}
    numbers = atoms.get("auth_seq_id") or atoms["label_seq_id"]
    chains = atoms.get("auth_asym_id") or atoms["label_asym_id"]
    insertions = atoms.get("pdbx_PDB_ins_code") or "?" * len(numbers)

    def scored(record: str, residue: str, chain: str, number: str, insertion: str) -> str:
        if number == "." or _is_ligand(record, residue):
            return f"{UNSCORED:.4f}"
        return f"{scores.get((chain, int(number), insertion.strip('?.')), UNSCORED):.4f}"

    kinds = atoms["group_PDB"], atoms["label_comp_id"]
    items["_atom_site.B_iso_or_equiv"] = list(map(scored, *kinds, chains, numbers, insertions))
    writer = MMCIFIO()
    writer.set_dict(
        {key: x for key, x in items.items() if not re.match(r"_atom_site[._]aniso", key)}
    )
    writer.save(written := io.StringIO())
    return written.getvalue()


def _attributes(scores: ResidueScores) -> str:
    lines = [f"attribute: {scores.name}", "recipient: residues", "match mode: any"]
    lines += [
        f"\t{f'/{chain}' if chain.strip() else ''}:{number}{insertion}\t{score:.6f}"
        for (chain, number, insertion), score in scores.by_residue().items()
    ]
    return "".join(f"{line}\n" for line in lines)
