"""Telling a file's format from its beginning, and naming the formats that are not read."""

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from seqentropy.errors import InputError, require_choice

if TYPE_CHECKING:
    from seqentropy.io.streams import Text

RECORD_FORMATS = ("fasta", "fastq", "genbank", "embl", "swiss", "pir")
BLOCK_FORMATS = (
    *("clustal", "stockholm", "nexus", "msf"),
    *("phylip", "phylip-interleaved", "phylip-sequential"),
)
SEQUENCE_FORMATS = (*RECORD_FORMATS, "a2m", "a3m", "letters", "lines", *BLOCK_FORMATS)
ALIGNMENT_FORMATS = ("fasta", "a2m", "a3m", "pir", "lines", *BLOCK_FORMATS)

COMMENT_MARKS = ("#", ";")
PHYLIP_HEADER = r"[ \t]*(\d+)[ \t]+(\d+)((?:[ \t]+[ISGCisgc]+)*)[ \t]*$"
"""The numbers of rows and columns, and PAML's options."""
CLUSTAL_HEADER = r"[ \t]*(?:CLUSTALW?|MUSCLE|PROBCONS|MSAPROBS|Kalign|T-COFFEE|Biopython)\b"
SAM_START = r"@(?:HD|SQ|RG|PG|CO)\t|\S+\t\d+\t\S+\t\d+\t\d+\t(?:\*|(?:\d+[MIDNSHP=X])+)\t\S+\t\d+\t"
"""A line of its header or, without one, a read."""

_PREAMBLE = r"(?:[ \t]*(?:[#;].*)?\n)*"
# Words such as seq1 or Turkey, which would otherwise be read as amino acids.
_NUMBERED_NAME = r"^[ \t]*[A-Za-z]{1,9}\d+(?:[ \t]+[A-Za-z]|[ \t]*$)"
_CAPITALISED_NAME = r"(?<!\S)(?![ACGTU][acgtun]*\b)[A-Z][a-z]{1,20}(?!\S)"
_NAME = f"(?:{_NUMBERED_NAME}|{_CAPITALISED_NAME})"
_SIGNATURES = {
    "stockholm": _PREAMBLE + r"[ \t]*# ?STOCKHOLM",
    "nexus": _PREAMBLE + r"[ \t]*(?i:#NEXUS)",
    # Unlike FASTA's '>F1;size=120', a PIR header is followed by a description, letters and a '*'.
    "pir": r"(?:[ \t]*(?:[#;].*|[CR];.*)?\n)*+"
    r">(?:P1|F1|D[1LC]|R[LC]|N[13]|XX);[^=\n]*\n(?![A-Zacgtn-]+\n[^*>]*>).*\n\s*[^>\s]",
    "fasta": _PREAMBLE + r"[ \t]*>",
    "fastq": _PREAMBLE + r"@",
    "swiss": _PREAMBLE + r"ID   .*; +\d+ AA\. *\n(?!XX)",
    "embl": _PREAMBLE + r"ID   .*\n(?:XX|AC|CC|DE|SQ|FH)\b",
    "genbank": r"(?:.*\n){0,30}?LOCUS  .*\n(?:.*\n)*?(?:DEFINITION|ACCESSION|FEATURES|ORIGIN)",
    "clustal": _PREAMBLE + CLUSTAL_HEADER,
    "msf": r"(?:.*\n){0,100}?.*\bMSF: *\d+.*\.\.",
    "phylip": _PREAMBLE + PHYLIP_HEADER,
    "letters": _PREAMBLE + rf"(?=[ \t]*[^\n \t])(?![^#;]*?{_NAME})[A-Za-z\d\s*?.~-]*\Z",
}

_AS_TEXT = "Save it as plain text."
_AS_FASTA = "Convert it to FASTA, for example with "
_ALIGNED_READS = (
    "The commands columns, codons and diversity measure aligned reads. "
    "For the others, extract the reads with samtools fastq."
)
# Each format that we do not read as text: how it begins, and what to do instead.
_BINARY_FORMATS = {
    "an RTF document": (rb"\{\\rtf", _AS_TEXT),
    "a Word document, a workbook or a zip archive": (
        rb"PK\x03\x04",
        "Save it as plain text, or unpack it.",
    ),
    "a Word document or a workbook": (rb"\xd0\xcf\x11\xe0", _AS_TEXT),
    "a PDF document": (rb"%PDF", _AS_TEXT),
    "still compressed": (rb"\x1f\x8b", "Decompress it once more."),
    "a tar archive": (rb"(?s:.{257})ustar[\x00 ]", "Unpack it."),
    "BAM": (rb"BAM\x01", _ALIGNED_READS),
    "CRAM": (rb"CRAM[\x01-\x04]", _ALIGNED_READS),
    "BCF": (rb"BCF\x02", "Convert it to VCF with bcftools view, and give that as a region."),
    "UCSC's 2bit": (rb"\x43\x27\x41\x1a|\x1a\x41\x27\x43", _AS_FASTA + "twoBitToFa."),
    "an ABI trace": (rb"ABIF\x00", _AS_FASTA + "EMBOSS's seqret."),
    "a SnapGene file": (rb"\t\x00\x00\x00\x0eSnapGene", "Export it as GenBank or FASTA."),
    "an SRA archive": (rb"NCBI\.sra", "Extract the reads with fasterq-dump."),
    "HDF5 (FAST5, or MATLAB's)": (rb"\x89HDF", "Export the reads as FASTQ, or numbers as CSV."),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT-file", "Save the numbers as CSV."),
    "Parquet": (rb"PAR1\x15", "Save it as CSV."),
}
_TEXT_FORMATS = {
    "Weka's ARFF": (r"(?:\s*%.*\n)*+\s*(?i:@relation\s(?s:.*)^\s*@attribute\s)", "Save it as CSV."),
    "MEGA's format": (r"(?i)\s*#mega\s*(?:$|!|title)", "Export it from MEGA as FASTA."),
    "SAM": (SAM_START, _ALIGNED_READS),
    "VCF": (
        r"##fileformat=VCF|#CHROM\tPOS\tID\tREF\t",
        "Give it as `region` with the genome, or make sequences from it with bcftools consensus.",
    ),
    "MAF": (r"(?:track .*\n)?##maf\b", _AS_FASTA + "PHAST's msa_view."),
    "an assembly graph (GFA)": (r"H\tVN:Z:", _AS_FASTA + "gfatools gfa2fa."),
    "a tree (Newick)": (
        r"\s*\([^,\n]*,.*\)[^)\n]*;\s*\Z",
        "Use the alignment that it was built from.",
    ),
    "XMFA": (r"#FormatVersion Mauve", "Save the block that you want as FASTA."),
    "SELEX": (
        r"(?!\s*# ?STOCKHOLM)(?:(?!>).*\n){0,50}?#=(?:RF|CS|SQ|AU|ID) ",
        _AS_FASTA + "HMMER's esl-reformat.",
    ),
    "Kalign's screen output": (
        r"\s*Kalign \(.*\)\s+Copyright",
        "Run Kalign again with its option -o, or delete the banner above the alignment.",
    ),
    "a profile HMM": (r"HMMER\d[/.]|HHsearch \d", "Use the alignment that it was built from."),
    "a BLAST report": (r"(?:# )?T?BLAST[NPX] \d", "Download the hits as FASTA."),
    "a web page": (r"\s*(?i:<!doctype html|<html)", "Download the file itself."),
    "XML": (r"\s*<\?xml", "Export the data as FASTA or CSV."),
    "a Git LFS pointer": (r"version https://git-lfs", "Fetch the file with git lfs pull."),
}


def refuse_foreign_format(text: "Text", wanted: str) -> None:
    """Refuse a text in another program's format, naming it and saying what to do instead.

    `wanted` is what the caller reads, such as "a table". Binary formats are refused on opening.
    """
    for name, (start, advice) in _TEXT_FORMATS.items():
        if re.match(start, text.head, re.MULTILINE):
            raise InputError(
                f"this is {name}, which is not read as {wanted}. {advice}", file=text.source
            )


def refuse_binary_format(head: bytes, source: str) -> None:
    for name, (start, advice) in _BINARY_FORMATS.items():
        if re.match(start, head):
            raise InputError(f"this is {name}. {advice}", file=source)


def detect_format(head: str) -> str | None:
    r"""Name the format that a text begins in.

    >>> detect_format("; exported\n>a\nACGT\n"), detect_format("acgt acgt\n")
    ('fasta', 'letters')
    """
    matches = (name for name, start in _SIGNATURES.items() if re.match(start, head, re.MULTILINE))
    return next(matches, None)


def first_uncommented(lines: Iterable[str]) -> str:
    """Return the first line that is neither blank nor a comment, unindented, or else nothing."""
    unindented = map(str.lstrip, lines)
    return next((line for line in unindented if line and not line.startswith(COMMENT_MARKS)), "")


def format_of(
    text: "Text", stated: str, choices: Collection[str], wanted: str, column: str | None = None
) -> str:
    """Return the stated format, or for "auto" the one that the content shows.

    Text in no format is "plain": it may still be bare letters, or a table of sequences.
    """
    require_choice("input_format", stated, ["auto", *choices])
    found = _detected(text, wanted) if stated == "auto" else stated
    if found != "plain" and found not in choices:
        raise InputError(f"this is a {found.upper()} file, not {wanted}.", file=text.source)
    if column is not None and found not in ("plain", "lines"):
        problem = f"`column` picks from a table, but this is a {found.upper()} file."
        raise InputError(problem, file=text.source)
    return found if column is None else "lines"


def _detected(text: "Text", wanted: str) -> str:
    refuse_foreign_format(text, wanted)
    found = detect_format(text.head)
    is_all_comments = found is None and not first_uncommented(text.head.split("\n"))
    if is_all_comments and first_uncommented(text.stream):
        raise InputError(
            "a format is told from the first 64 kB, and those hold only comments or blank lines. "
            "Name it with `input_format`.",
            file=text.source,
        )
    if found == "fasta" and text.suffix in (".a2m", ".a3m"):
        return "a3m"
    if found is None and "\n>" in text.head:
        raise unknown_format(text, wanted)
    return "plain" if found in (None, "letters") else str(found)


def unknown_format(text: "Text", wanted: str) -> InputError:
    first = first_uncommented(text.head.split("\n")).rstrip()
    advice = (
        "Only blank lines and comments (# or ;) may come before the first '>'."
        if "\n>" in text.head
        else "In FASTA, a name follows a '>'. In a table of sequences, `column` picks them. "
        "`input_format` lists the formats that are read."
    )
    return InputError(
        f"expected {wanted}, but it begins {first[:40]!r}. {advice}", file=text.source
    )
