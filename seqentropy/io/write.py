"""Writing any result, in the format that is asked for or that a file's suffix names."""

import importlib
import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from seqentropy.errors import InputError, OptionError, quoted_list
from seqentropy.io.outputs import Target, open_outputs
from seqentropy.io.streams import COMPRESSIONS, StrPath, suffix_of
from seqentropy.results import TABLE_FORMATS

FIGURE_FORMATS = ("png", "svg", "pdf")


class _Format(NamedTuple):
    module: str
    """The module of `seqentropy.io.writers` that has ``write_FORMAT(blocks, stream, threads)``."""
    suffixes: tuple[str, ...] = ()


_FASTA_SUFFIXES = (".fa", ".fasta", ".fna", ".faa", ".ffn", ".fas", ".fsa", ".afa", ".mfa", ".pep")
FORMATS = {
    "tsv": _Format("delimited", (".tsv", ".tab")),
    "csv": _Format("delimited", (".csv",)),
    "jsonl": _Format("delimited", (".jsonl", ".ndjson")),
    "bed": _Format("tracks", (".bed",)),
    "bedgraph": _Format("tracks", (".bedgraph", ".bg", ".bdg")),
    "bigwig": _Format("tracks", (".bw", ".bigwig")),
    "records": _Format("records"),
    "fasta": _Format("records", _FASTA_SUFFIXES),
    "fastq": _Format("records", (".fq", ".fastq")),
    "clustal": _Format("alignments", (".aln", ".clustal", ".clw")),
    "phylip": _Format("alignments", (".phy", ".phylip")),
    "stockholm": _Format("alignments", (".sto", ".stk", ".stockholm")),
    "nexus": _Format("alignments", (".nex", ".nexus", ".nxs")),
    "jalview": _Format("jalview", (".jva",)),
    "multiqc": _Format("multiqc", (".json",)),
    "pdb": _Format("structures", (".pdb", ".ent")),
    "mmcif": _Format("structures", (".cif", ".mmcif")),
    "defattr": _Format("structures", (".defattr",)),
    "pymol": _Format("structures", (".pml",)),
    "chimerax": _Format("structures", (".cxc",)),
    "text": _Format("printed"),
    "tree": _Format("trees", (".json",)),
    **{name: _Format("figures", (f".{name}",)) for name in FIGURE_FORMATS},
}
_NEVER_WRITTEN = """
    .2bit .a2m .a3m .embl .gb .gbff .gbk .genbank .gfa .gp .hmm .maf .meg .msf .paf .pir .psl .xmfa
    .bai .bam .bcf .cram .fai .sam .tbi .vcf .newick .nhx .nwk .phyloxml .tre .dot .gv .jvp
    .bb .bedpe .bigbed .broadpeak .gff .gff2 .gff3 .gtf .narrowpeak .wig .wiggle
    .bcif .cxs .mmtf .mol2 .pdbqt .pqr .pse .bdf .edf
    .arff .arrow .avro .dta .feather .h5 .h5ad .hdf .hdf5 .mat .npy .npz .ods .orc .parquet .pickle
    .pkl .pq .rda .rdata .rds .sav .sqlite .xls .xlsb .xlsm .xlsx
    .doc .docx .htm .html .odt .ppt .pptx .rtf .tex .toml .xml .yaml .yml
    .bmp .emf .eps .gif .jpeg .jpg .ps .svgz .tif .tiff .webp
    .7z .bgzf .br .bzip2 .gzip .lz .lz4 .lzma .rar .tar .tgz .z .zip .zstd
"""
_SUFFIXES = {
    *_NEVER_WRITTEN.split(),
    *COMPRESSIONS,
    *(x for format in FORMATS.values() for x in format.suffixes),
}


def write(
    result: Any, path: Target, *, format: str | None = None, threads: int | None = None
) -> None:
    """Write a result, a stream of results or a figure, exactly as its command does.

    The file appears whole or not at all.

    Parameters
    ----------
    result
        What a function of this package returned, or an iterable of such results of one kind.
    path
        The file, or "-" for stdout. Its suffix picks the format, and a further .gz, .bz2, .xz or
        .zst compresses it. A suffix that names a format that the result cannot take is refused.
        A .gz file is BGZF, which samtools and tabix can index.
    format
        One of the result's `formats`. It is needed only where the suffix names none, and the
        default is then the first of them: for a table, "tsv".
    threads
        How many threads may format the rows.

    Returns
    -------
    None

    Examples
    --------
    >>> import seqentropy as se
    >>> se.write(se.window_entropy("ACGTAAAA", window=4, step=4), "w.csv")
    >>> se.read_table("w.csv")["entropy"]
    array([2., 0.])
    """
    with open_outputs({"path": path}) as outputs:
        output = outputs["path"]
        is_stream = not _formats_of(result) and isinstance(result, Iterable)
        blocks = iter(result if is_stream else [result])
        for first in blocks:
            if not (formats := _formats_of(first)):
                culprit = first if isinstance(result, Iterator | list | tuple) else result
                raise InputError(
                    f"Only this package's results can be written, not a {type(culprit).__name__}."
                )
            format = choose_format(output.path, format, formats)
            writers = importlib.import_module(f"seqentropy.io.writers.{FORMATS[format].module}")
            blocks = itertools.chain(_released([first]), blocks)
            del first
            getattr(writers, f"write_{format}")(blocks, output.stream, threads)
            break


def choose_format(path: StrPath, stated: str | None, formats: Sequence[str]) -> str:
    """Return the stated format, else the suffix's, else the first. Refuse a wrong suffix."""
    if stated is not None and stated not in formats:
        raise OptionError(f"`format` must be one of {quoted_list(formats, 20)}, not {stated!r}.")
    if (suffix := suffix_of(path)) not in _SUFFIXES:
        return stated or formats[0]
    allowed = formats if stated is None or stated == "records" else [stated]
    for name in allowed:
        if suffix in FORMATS[name].suffixes:
            return name
    usable = [FORMATS[name].suffixes[0] for name in allowed if FORMATS[name].suffixes]
    raise OptionError(
        f"'{os.fspath(path)}' ends in {suffix}, but this output cannot be written in that format. "
        f"End its name in {' or '.join(usable or ['.txt'])}."
    )


def _formats_of(result: Any) -> Sequence[str]:
    """Our own results list their formats. Figures, mappings of columns and records cannot."""
    if hasattr(result, "savefig"):
        return FIGURE_FORMATS
    if hasattr(result, "letter_annotations"):
        return ("records", "fasta", "fastq")
    return getattr(result, "formats", TABLE_FORMATS if isinstance(result, Mapping) else ())


def _released(held: list[Any]) -> Iterable[Any]:
    """Yield the one item and let go of it, since it may be a chromosome."""
    yield held.pop()
