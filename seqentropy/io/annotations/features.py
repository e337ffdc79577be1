"""Reading domains and sites from GFF3 and BED."""

import re

from seqentropy.alignment.features import Feature
from seqentropy.errors import InputError
from seqentropy.io.annotations.gff import numbered_lines, parse_gff_line, split_fields
from seqentropy.io.annotations.joined_features import first_value
from seqentropy.io.formats import refuse_foreign_format
from seqentropy.io.regions import parse_position
from seqentropy.io.streams import StrPath, open_text

_NAME_KEYS = ("Name", "gene", "gene_name", "product", "Note", "note", "ID", "gene_id")


def read_features(path: StrPath) -> tuple[Feature, ...]:
    """Read the domains and sites of a GFF3 or BED file, to draw above an alignment.

    Parameters
    ----------
    path
        The file, which may be compressed, or "-" for stdin. Its content shows its format.

    Returns
    -------
    tuple of Feature
        One for each line, with positions from 1 and the end included, whatever the format.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("helices.bed").write_text("HBB_HUMAN 85 94 helix F")
    >>> read_features("helices.bed")
    (Feature(sequence='HBB_HUMAN', name='helix F', type='', first=86, last=94),)
    """
    with open_text(path) as text:
        refuse_foreign_format(text, "features")
        lines = [(number, x) for number, x in numbered_lines(text) if not x.startswith("#")]
    if lines and re.match(r"\S+\s+(chrom_?)?start\s", lines[0][1], re.IGNORECASE):
        del lines[0]
    if not lines:
        raise InputError("there is no feature.", file=text.source)
    fields = split_fields(lines[0][1], 9)
    is_gff = len(fields) >= 8 and parse_position(fields[2]) is None
    parse = _gff_feature if is_gff else _bed_feature
    return tuple(parse(line, text.source, number) for number, line in lines)


def _gff_feature(line: str, source: str, number: int) -> Feature:
    sequence, kind, part, _, attributes = parse_gff_line(line, source, number)
    return Feature(sequence, first_value(attributes, _NAME_KEYS), kind, part.first, part.last)


def _bed_feature(line: str, source: str, number: int) -> Feature:
    fields = split_fields(line, 4)
    ends = [x for x in map(parse_position, fields[1:3]) if x is not None]
    if len(ends) < 2 or ends[0] >= ends[1]:
        raise InputError(
            "expected GFF3, or BED's sequence, start and end, but found "
            f"{line[:60]!r}. BED counts from 0 and excludes the end: position 5 is '4 5'.",
            file=source,
            line=number,
        )
    # Without tabs, a name may hold blanks, so the score and strand are told by their form.
    name = re.sub(r"\s+[\d.]+\s+[-+.](\s.*)?$", "", "".join(fields[3:4]))
    return Feature(fields[0], "" if name == "." else name, "", ends[0] + 1, ends[1])
