"""Stockholm, as Pfam, Rfam and HMMER write it."""

import re
from collections.abc import Iterator

from seqentropy.errors import InputError, warn
from seqentropy.io.alignments import blocks
from seqentropy.io.streams import Text


def read_stockholm(text: Text) -> Iterator[blocks.Rows]:
    """Yield one alignment at a time, since a file may hold all of Pfam."""
    lines: list[str] = []
    is_open = has_rows = False
    for line in map(str.strip, text.stream):
        if line == "//":
            yield _alignment("\n".join(lines), text.source)
            lines, is_open, has_rows = [], False, False
        elif line.startswith(("# STOCKHOLM", "#STOCKHOLM")):
            if has_rows:
                break
            is_open = True
        elif not line.startswith(("#=GR", "#=GS")):
            lines.append(line)
            has_rows = has_rows or line[:1] not in "#;"
    if is_open or has_rows:
        raise InputError("an alignment lacks its closing '//': it is truncated.", file=text.source)


def _alignment(content: str, source: str) -> blocks.Rows:
    row = re.compile(r"(?m)^([^#;\s]\S*)[ \t]+(.+)")
    lines = blocks.tagged(list(map(row.findall, blocks.paragraphs(content))), source)
    blocks.require_equal_rows(lines, source)
    # Biopython refuses a whole file for one odd line of markup, so it is given only what we use.
    structure = re.findall(r"(?m)^#=GC[ \t]+SS_cons[ \t]+(\S+)$", content)
    width = sum(len(letters) for name, letters in lines if name == lines[0][0])
    if structure and sum(map(len, structure)) != width:
        warn("SS_cons is not as long as the rows, and is ignored.", file=source)
        structure = []
    tidy = [f"{name} {letters}\n" for name, letters in lines]
    tidy += [f"#=GC SS_cons {stretch}\n" for stretch in structure]
    alignment = blocks.parse(["# STOCKHOLM 1.0\n", *tidy, "//\n"], "stockholm", source)
    named = re.search(r"(?m)^#=GF[ \t]+ID[ \t]+(.+)", content)
    return blocks.Rows(
        blocks.entries_of(alignment),
        name=named[1] if named else None,
        secondary_structure=alignment.column_annotations.get("secondary_structure"),
    )
