"""Writing an alignment as Clustal, PHYLIP, Stockholm or NEXUS.

Biopython's writers would cut long names short and take punctuation out of them.
"""

import re
from collections.abc import Iterable
from typing import BinaryIO

from seqentropy.alignment.rows import Alignment
from seqentropy.alphabet import GAPS
from seqentropy.errors import InputError, warn
from seqentropy.io.writers.delimited import encode_text

_CLUSTAL_WIDTH = 60
# In PHYLIP and NEXUS a dot would mean "as in the first row".
_ONE_GAP_SIGN = bytes.maketrans(GAPS.encode(), b"-" * len(GAPS))


def write_clustal(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    alignment = Alignment.joined(pieces)
    labels = _padded(_first_words(alignment, "Clustal"))
    stream.write(b"CLUSTAL multiple sequence alignment by seqentropy\n\n")
    for start in range(0, alignment.width, _CLUSTAL_WIDTH):
        stream.write(b"\n")
        _write_rows(labels, alignment, stream, slice(start, start + _CLUSTAL_WIDTH))


def write_phylip(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    """Write relaxed PHYLIP, which is also strict if no name has over nine characters."""
    alignment = Alignment.joined(pieces)
    labels = _padded(_first_words(alignment, "PHYLIP"))
    stream.write(b"%d %d\n" % (len(alignment), alignment.width))
    _write_rows(labels, alignment, stream)


def write_stockholm(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    alignment = Alignment.joined(pieces)
    names = alignment.ids.tolist()
    _require_distinct(alignment, names, "Stockholm")
    if marked := next((x for x in names if x.startswith(("#", "//"))), None):
        raise InputError(f"Stockholm cannot hold the name '{marked}'. Rename it, or write FASTA.")
    stream.write(b"# STOCKHOLM 1.0\n")
    for name, title in zip(names, alignment.titles, strict=True):
        if description := title.removeprefix(name).strip():
            stream.write(encode_text(f"#=GS {name} DE {description}\n"))
    structure = alignment.secondary_structure
    labels = _padded([*names, "#=GC SS_cons"])
    for label, row in zip(labels, alignment.letters, strict=False):
        stream.write(label + row.tobytes() + b"\n")
    if structure and len(structure) == alignment.width:
        stream.write(labels[-1] + encode_text(f"{structure}\n"))
    stream.write(b"//\n")


def write_nexus(pieces: Iterable[Alignment], stream: BinaryIO, threads: int | None) -> None:
    alignment = Alignment.joined(pieces)
    # NEXUS tells neither the case of a name apart, nor a blank from an underscore.
    _require_distinct(alignment, [x.lower().replace("_", " ") for x in alignment.titles], "NEXUS")
    is_rna = alignment.rna and alignment.alphabet.name == "dna"
    datatype = "rna" if is_rna else alignment.alphabet.name
    head = (
        f"#NEXUS\nbegin data;\ndimensions ntax={len(alignment)} nchar={alignment.width};\n"
        f"format datatype={datatype} missing=? gap=-;\nmatrix\n"
    )
    stream.write(head.encode())
    _write_rows(_padded(list(map(_nexus_word, alignment.titles))), alignment, stream)
    stream.write(b";\nend;\n")


def _write_rows(
    labels: list[bytes], alignment: Alignment, stream: BinaryIO, columns: slice = slice(None)
) -> None:
    for label, row in zip(labels, alignment.letters[:, columns], strict=True):
        stream.write(label + row.tobytes().translate(_ONE_GAP_SIGN) + b"\n")


def _padded(names: list[str]) -> list[bytes]:
    width = max(9, *map(len, names))
    return [encode_text(f"{name:{width}} ") for name in names]


def _nexus_word(name: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][\w.]*", name, re.ASCII)
    return name if is_plain else "'" + name.replace("'", "''") + "'"


def _first_words(alignment: Alignment, format: str) -> list[str]:
    """Return the names for a format in which a blank ends the name."""
    names: list[str] = alignment.ids.tolist()
    _require_distinct(alignment, names, format)
    if longer := alignment.titles[alignment.titles != alignment.ids].tolist():
        warn(
            f"{format} holds only the first word of a header such as '{longer[0][:60]}'. "
            "FASTA, Stockholm and NEXUS hold all of it."
        )
    return names


def _require_distinct(alignment: Alignment, names: list[str], format: str) -> None:
    """Refuse rows that a reader would take for one."""
    titles: dict[str, str] = {}
    for name, title in zip(names, alignment.titles, strict=True):
        if not name:
            raise InputError(f"{format} cannot hold a row with no name. Name it, or write FASTA.")
        if name in titles:
            raise InputError(
                f"the rows '{titles[name][:60]}' and '{title[:60]}' would have the same name in "
                f"{format}. Rename one, or write FASTA."
            )
        titles[name] = title
