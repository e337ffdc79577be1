"""NEXUS, as PAUP*, MrBayes and Mesquite write it.

Biopython keeps one matrix a file, and knows neither mixed nor transposed ones. So it first splits
the file into commands, and is then given each matrix alone, with the plainest of settings.
"""

import io
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from seqentropy._support.arrays import Bools, Bytes
from seqentropy.alphabet import DNA, LETTERS, PROTEIN, Alphabet
from seqentropy.errors import InputError
from seqentropy.io.alignments.blocks import Rows
from seqentropy.io.entries import parser_errors
from seqentropy.io.streams import Text

_MOLECULES = {"dna": DNA, "rna": DNA, "nucleotide": DNA, "protein": PROTEIN, "": None}
# Biopython ends a name at these marks, which most programs leave unquoted, as in hCoV-19.
_PUNCTUATION, _STAND_INS = "-*+:=<>", "\1\2\3\4\5\6\7"
_HIDDEN, _RESTORED = (
    str.maketrans(_PUNCTUATION, _STAND_INS),
    str.maketrans(_STAND_INS, _PUNCTUATION),
)
_Commands = dict[str, str]
"""The text of each command in a block, by its name."""


def read_nexus(text: Text) -> Iterator[Rows]:
    """Yield an alignment for each matrix, and each kind of molecule in it."""
    with parser_errors(text.source, "nexus"):
        found = [rows for block in _blocks(text.stream.read()) for rows in _alignments(block)]
    if not found:
        raise InputError("there is no matrix of DNA, RNA or protein.", file=text.source)
    yield from found


def _blocks(content: str) -> Iterator[_Commands]:
    """Yield the blocks that hold a matrix, each with what the block of taxa before it says."""
    from Bio.Nexus import Nexus

    start = re.search("(?i)#NEXUS", content)
    content = content[start.end() if start else 0 :]
    # Trees and other programs' blocks are not needed, and Biopython may fail there.
    other_block = (
        r"(?is)(?<=[;\n])[ \t]*begin\s+(?!data|characters|taxa)\w+\s*;.*?\bend(block)?\s*;"
    )
    # Under a name that it does not know, Biopython splits a block but does not interpret it.
    content = re.sub(r"(?i)\bbegin\s+(\w+\s*;)", r"begin _\1", re.sub(other_block, "", content))
    taxa: _Commands = {}
    for block in Nexus.Nexus(io.StringIO("#NEXUS" + content)).unknown_blocks:
        words = ([*line.split(None, 1), ""] for line in block.commandlines[0])
        commands = {name.lower(): rest for name, rest, *_ in words}
        if "matrix" in commands:
            sizes = f"{commands.get('dimensions', '')} {taxa.get('dimensions', '')}"
            yield {"taxlabels": taxa.get("taxlabels", ""), **commands, "dimensions": sizes}
        else:
            taxa = commands


def _alignments(block: _Commands) -> Iterator[Rows]:
    settings = block.get("format", "")
    datatype = (_setting(settings, "datatype") or "").lower()
    parts = re.findall(r"(\w+)\s*:([^a-z)]+)", datatype) or [(datatype, "1-.")]
    molecules = list(dict.fromkeys(_MOLECULES[kind] for kind, _ in parts if kind in _MOLECULES))
    if not molecules:
        return
    names, letters = _matrix(block, molecules, is_mixed=datatype.startswith("mixed"))
    marks = np.arange(256, dtype=np.uint8)
    for setting, mark in (("missing", "?"), ("gap", "-")):
        marks[ord((_setting(settings, setting) or mark)[0])] = ord(mark)
    if match := _setting(settings, "matchchar"):
        letters = np.where(letters == ord(match[0]), letters[0], letters)
    for molecule in molecules:
        ranges = " ".join(x for kind, x in parts if _MOLECULES.get(kind, kind) == molecule)
        own = _columns(ranges, letters.shape[1])
        # The other columns stay, as missing, so that each keeps the number that it has in the file.
        rows = np.where(own, marks[letters], np.uint8(ord("?")))
        remark = f"{np.sum(~own):,} columns of another data type are missing"
        yield Rows(
            [
                ("_".join(x.split()), row.tobytes().decode())
                for x, row in zip(names, rows, strict=True)
            ],
            name=block.get("title", "").strip("'\" ") or None,
            alphabet=molecule,
            remarks=() if own.all() else (remark,),
        )


def _matrix(
    block: _Commands, molecules: list[Alphabet | None], *, is_mixed: bool
) -> tuple[list[str], Bytes]:
    """Return the taxa's names, and a row of letters for each."""
    from Bio.Nexus import Nexus

    settings = block.get("format", "")
    is_transposed = _is_set(settings, "transpose")
    is_labelled = not re.search(r"(?i)\bnolabels\b|\blabels\s*=\s*no\b", settings)
    rows, columns = (_setting(block["dimensions"], size) or 0 for size in ("ntax", "nchar"))
    if is_transposed:
        rows, columns = columns, rows
    # A set of states, as {AG}, is one uncertain letter.
    matrix = re.sub(r"\{[\w ,]+\}", "?", block["matrix"]).translate(_HIDDEN)
    # Brackets are a set of states too, but not in a name such as A/Fiji/3/2019(H1N1).
    matrix = re.sub(r"(?m)^[ \t]*(?=\S*[/_|])([^\s'\"]*\(\S*)", r"'\1'", matrix)
    if not is_labelled:
        lines = enumerate(filter(str.strip, matrix.split("\n")))
        matrix = "".join(f"{number % max(int(rows), 1)} {line}\n" for number, line in lines)
    nexus: Any = Nexus.Nexus()
    own_marks = (_setting(settings, name) or "" for name in ("gap", "missing", "matchchar"))
    valid = "".join([*LETTERS, *own_marks, string.digits if is_mixed else ""])
    nexus.valid_characters = set(valid.translate(_HIDDEN))
    codes = {} if PROTEIN in molecules else nexus.rev_ambiguous_values
    nexus.rev_ambiguous_values = defaultdict(lambda: "?", codes)
    nexus.interleave = _is_set(settings, "interleave")
    plain = f"begin data; dimensions ntax={rows} nchar={columns}; matrix\n{matrix}\n; end;"
    try:
        nexus.read(io.StringIO(plain))
    except Nexus.NexusError as error:
        raise ValueError(str(error).translate(_RESTORED)) from None
    found = (str(nexus.matrix[name]).translate(_RESTORED) for name in nexus.taxlabels)
    letters = np.array([np.frombuffer(row.encode(), np.uint8) for row in found])
    if is_labelled and not is_transposed:
        return [name.translate(_RESTORED) for name in nexus.unaltered_taxlabels], letters
    letters = letters.T if is_transposed else letters
    names = [x.strip("'") for x in re.findall(r"'(?:[^']|'')*'|\S+", block["taxlabels"])]
    return names or [str(row + 1) for row in range(len(letters))], letters


def _setting(command: str, name: str) -> str | None:
    found = re.search(rf"""(?i)\b{name}\s*=\s*['"]?(mixed\s*\(.*?\)|[^\s'"]+)""", command)
    return found[1] if found else None


def _is_set(command: str, name: str) -> bool:
    return bool(re.search(rf"(?i)\b{name}d?\b(?!\s*=\s*no)", command))


def _columns(ranges: str, width: int) -> Bools:
    r"""Mark the columns in ranges such as ``1-300 301-.\3``, where a dot is the last."""
    chosen = np.zeros(width, bool)
    ranges = ranges.replace(".", str(width))
    for first, last, step in re.findall(r"(\d+)(?:\s*-\s*(\d+))?(?:\\(\d+))?", ranges):
        chosen[int(first) - 1 : int(last or first) : int(step or 1)] = True
    return chosen
