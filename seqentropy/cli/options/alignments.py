"""The options of commands that read an alignment, and the reading of the files that they name."""

from typing import TypedDict

import seqentropy as se
from seqentropy.alignment.dates import PERIODS
from seqentropy.alignment.scores import GAP_RULES
from seqentropy.alignment.sources.weights import WEIGHTS
from seqentropy.cli.command import InputFile
from seqentropy.cli.options import tables
from seqentropy.cli.options.common import (
    InputOptions,
    choice,
    flag,
    input_file,
    integer,
    is_file,
    number,
    option,
    region,
    sequence_input,
    together,
    warn_unused,
)
from seqentropy.io.formats import ALIGNMENT_FORMATS


class InputOrReads(InputOptions):
    """The options of `open_alignments`, for a command that takes several files or aligned reads."""

    stack: bool
    min_quality: int | None
    min_mapq: int | None
    min_depth: int | None
    min_frequency: float | None
    region: tuple[str, ...]


alignment_input = sequence_input(ALIGNMENT_FORMATS)
alignment_or_reads = together(
    alignment_input,
    flag("--stack", "Take the files as pieces of one alignment."),
    region("In SAM, BAM or CRAM, measure this region, or those of a BED or VCF file. Repeatable."),
    integer("--min-quality", help="A read's base of lower quality is missing.  [default: 20]"),
    integer("--min-mapq", help="Leave out reads of lower mapping quality.  [default: 0]"),
    integer("--min-depth", help="A site with fewer reads has counts but no scores.  [default: 20]"),
    number(
        "--min-frequency",
        help="A base with a smaller share of the reads at its site is missing.  [default: 0]",
    ),
)


class Selection(TypedDict):
    """`se.AlignmentOptions` as typed, with the names of files."""

    reference: str | None
    range: str | None
    exclude: tuple[str, ...]
    min_coverage: float
    genes: str | None
    peptides: bool
    gene: str | None
    translate: bool
    genetic_code: int | None
    keep_end_gaps: bool
    alphabet: str
    threads: int | None


selection = together(
    option(
        "--reference",
        type=InputFile(or_text=True),
        metavar="ID|FILE",
        help="Number the columns by the row with this id, or by the sequence in this file. "
        "For aligned reads, it is the genome.",
    ),
    option(
        "--range",
        metavar="FIRST-LAST",
        help="Keep only these positions: of the reference, of --gene, or else of the columns.",
    ),
    option("--exclude", multiple=True, metavar="ID", help="Do not count this row. Repeatable."),
    number(
        "--min-coverage",
        default=0.0,
        help="Do not count rows that have residues in under this share of the main columns.",
    ),
    flag("--keep-end-gaps", "Take the gaps at a row's ends as gaps, not as missing data."),
    input_file("--genes", help="Annotation of the reference, as GFF3, GTF or GenBank."),
    option("--gene", metavar="NAME", help="Work on the amino acids of this gene of --genes."),
    flag("--peptides", "Take a polyprotein's mature peptides as genes, in its place."),
    flag("--translate", "Work on the amino acids of an alignment that is one reading frame."),
    integer(
        "--genetic-code",
        help="NCBI's number of the genetic code.  [default: the annotation's, else 1]",
    ),
)


def read_selection(given: Selection, *, uses_all_genes: bool = False) -> se.AlignmentOptions:
    """Read the files that the options name."""
    reference, genes = given["reference"], given["genes"]
    if genes is None:
        warn_unused("peptides", when="without --genes")
    elif not (uses_all_genes or given["gene"]):
        warn_unused("genes", when="here without --gene, except to choose the reference")
    return se.AlignmentOptions(
        reference=se.open_reference(reference) if reference and is_file(reference) else reference,
        range=given["range"],
        exclude=given["exclude"],
        min_coverage=given["min_coverage"],
        genes=se.read_genes(genes, peptides=given["peptides"]) if genes else None,
        gene=given["gene"],
        translate=given["translate"],
        genetic_code=given["genetic_code"],
        keep_end_gaps=given["keep_end_gaps"],
        alphabet=given["alphabet"],
        threads=given["threads"],
    )


class Grouping(TypedDict):
    """The options that put rows in groups, as typed."""

    groups: str | None
    target: str | None
    id_column: str | None
    name_field: int | None
    by: str | None
    nominal: tuple[str, ...]


groups = together(
    input_file("--groups", help="Table of the rows' ids and their groups, such as hosts or dates."),
    option(
        "--id-column",
        metavar="COLUMN",
        help="Column of --groups with the ids.  [default: the one that matches most rows]",
    ),
    integer("--name-field", help="Group by this field of each header, split at | and from 1."),
    choice("--by", of=PERIODS, help="Read the groups as dates, and group by this period."),
)
grouping = together(groups, tables.target, tables.nominal, tables.options)


def read_grouping(
    selected: se.AlignmentOptions, given: Grouping, table: tables.TableOptions
) -> se.GroupOptions:
    """Read the table of groups, and add it to the other options."""
    if given["groups"] is None:
        warn_unused(*table, when="without --groups")
    return se.GroupOptions(
        **selected,
        groups=se.read_table(given["groups"], **table) if given["groups"] else None,
        target=given["target"],
        id_column=given["id_column"],
        name_field=given["name_field"],
        by=given["by"],
        nominal=given["nominal"],
    )


class Weighting(TypedDict):
    weights: str
    identity: float


weights = together(
    choice(
        "--weights",
        of=WEIGHTS,
        default="none",
        help="Sequence weights, which keep near copies from outvoting the other rows.",
    ),
    number("--identity", default=0.8, help="Rows more alike than this share one identity weight."),
)
gaps = choice(
    "--gaps",
    of=GAP_RULES,
    default="ignore",
    help="With symbol, the gap counts as one more residue in the entropy.",
)
counts = flag("--counts", "Add a column with the count of each residue.")
variable = flag("--variable", "Write only the sites that have two states or more.")
smooth = integer("--smooth", default=3, help="Average jsd over this many columns on each side.")
