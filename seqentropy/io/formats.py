"""Telling a file's format from its beginning."""

import re
from collections.abc import Collection

from seqentropy.errors import InputError, require_choice
from seqentropy.io.streams import Text

RECORD_FORMATS = ("fasta", "fastq", "genbank", "embl", "swiss", "pir")
BLOCK_FORMATS = (
    *("clustal", "stockholm", "nexus", "msf"),
    *("phylip", "phylip-interleaved", "phylip-sequential"),
)
SEQUENCE_FORMATS = (*RECORD_FORMATS, "letters", *BLOCK_FORMATS)
ALIGNMENT_FORMATS = ("fasta", "a2m", "a3m", "pir", *BLOCK_FORMATS)

COMMENT_MARKS = ("#", ";")
PHYLIP_HEADER = r"[ \t]*(\d+)[ \t]+(\d+)(?:[ \t]+[ISis])?[ \t]*$"

_PREAMBLE = r"(?:[ \t]*(?:[#;].*)?\n)*"
# Words such as seq1 or Turkey, which would otherwise be read as amino acids.
_NUMBERED_NAME = r"^[ \t]*[A-Za-z]{1,9}\d+(?:[ \t]+[A-Za-z]|[ \t]*$)"
_CAPITALISED_NAME = r"(?<!\S)(?![ACGTU][acgtun]*\b)[A-Z][a-z]{1,20}(?!\S)"
_NAME = f"(?:{_NUMBERED_NAME}|{_CAPITALISED_NAME})"
_SIGNATURES = {
    "stockholm": _PREAMBLE + r"[ \t]*# ?STOCKHOLM",
    "nexus": _PREAMBLE + r"[ \t]*(?i:#NEXUS)",
    "pir": _PREAMBLE + r">(?:P1|F1|D[1LC]|R[LC]|N[13]|XX);",
    "fasta": _PREAMBLE + r"[ \t]*>",
    "SAM": r"@(?:HD|SQ|RG|PG)\t",
    "fastq": _PREAMBLE + r"@",
    "swiss": _PREAMBLE + r"ID   .*; +\d+ AA\. *\n(?!XX)",
    "embl": _PREAMBLE + r"ID   .*\n(?:XX|AC|CC|DE|SQ|FH)\b",
    "genbank": r"(?:.*\n){0,30}?LOCUS  .*\n(?:.*\n)*?(?:DEFINITION|ACCESSION|FEATURES|ORIGIN)",
    "clustal": _PREAMBLE + r"[ \t]*(?:CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign|T-COFFEE)\b",
    "msf": r"(?:.*\n){0,100}?.*\bMSF: *\d+.*\.\.",
    "phylip": _PREAMBLE + PHYLIP_HEADER,
    "letters": _PREAMBLE + rf"(?![^#;]*?{_NAME})[A-Za-z\d\s*?.~-]*\Z",
}


def detect_format(head: str) -> str | None:
    r"""Name the format that a text begins in.

    >>> detect_format("; exported\n>a\nACGT\n"), detect_format("acgt acgt\n")
    ('fasta', 'letters')
    """
    matches = (name for name, start in _SIGNATURES.items() if re.match(start, head, re.MULTILINE))
    return next(matches, None)


def format_of(text: Text, stated: str, choices: Collection[str], wanted: str) -> str:
    """Return the stated format, or for "auto" the one that the content shows."""
    require_choice("input_format", stated, ["auto", *choices])
    found = detect_format(text.head) if stated == "auto" else stated
    if found and found in choices:
        return found
    if found and found != "letters":
        raise InputError(f"this is a {found.upper()} file, not {wanted}.", file=text.source)
    lines = (line.strip() for line in text.head.split("\n"))
    first = next((line for line in lines if line and not line.startswith(COMMENT_MARKS)), "")
    if not first:
        raise InputError("the file is empty.", file=text.source)
    advice = (
        "Only blank lines and comments (# or ;) may come before the first '>'."
        if "\n>" in text.head
        else f"The formats read are {', '.join(choices)}. In FASTA, a name follows a '>'."
    )
    raise InputError(f"expected {wanted}, but it begins {first[:40]!r}. {advice}", file=text.source)
