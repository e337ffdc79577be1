from typing import Any

import seqentropy as se
from seqentropy.alignment.codons import codon_entropy
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.labels import groups_of
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.run import Run
from seqentropy.cli.summaries import rows_read
from seqentropy.errors import plural
from seqentropy.io.alignments import stream_alignment
from seqentropy.io.annotations import read_genes
from seqentropy.measures.units import unit_name


@subcommand("genomes.fa --genes reference.gb --plot genes.png")
@common.file
@alignments.genes
@common.integer("--genetic-code", help="NCBI's number.  [default: the annotation's, else 1]")
@alignments.numbering
@alignments.weights
@alignments.groups
@tables.target
@common.base
@alignments.alignment_input
@common.table_output
@figures.plot_of("entropy along the genome, above its genes")
@common.threads
@tables.dialect
def command(
    run: Run,
    file: str,
    genes: str | None,
    groups: str | None,
    target: str | None,
    dialect: dict[str, Any],
    input_format: str,
    output: str,
    format: str | None,
    plot: str | None,
    **settings: Any,
) -> Summary:
    """Measure the entropy of amino acids and of triplets, gene by gene.

    A row named as the annotated sequence is the default reference. Without --genes, the alignment
    is one reading frame. A triplet with a gap or an ambiguous base is not counted.
    """
    codons = codon_entropy(
        stream_alignment(file, settings["alphabet"], input_format),
        read_genes(genes) if genes else None,
        groups=groups_of(groups, target, dialect),
        **settings,
    )
    run.table([codons.to_dict()], output, format)
    if plot:
        run.figure(se.plot.genome(codons), plot)
    return (
        rows_read(codons, "DNA"),
        plural(len(codons.genes), "gene"),
        f"entropy in {unit_name(codons.base)}",
    )
