import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, sequences
from seqentropy.errors import plural
from seqentropy.io.outputs import Output


@subcommand("family.fa -o family.sto", "family.fa | seqentropy columns --plot family.png")
@common.file
@common.output_as(*se.Alignment.formats)
@sequences.sequence_input
@common.threads
def command(
    file: str,
    output: Output,
    format: str | None,
    source: common.InputOptions,
    threads: int | None,
) -> Summary:
    """Align homologous genes or proteins with Kalign.

    The sequences keep their order, names and case. The limit is 10,000 sequences of 10,000
    letters, and fewer if they are long. For genomes, use Nextclade or MAFFT.
    """
    alignment = se.align(se.read_sequences(file, **source), threads=threads)
    se.write(alignment, output, format=format)
    rows = plural(len(alignment), f"{alignment.alphabet.molecule} sequence")
    return f"{rows}, {plural(alignment.width, 'column')}", "aligned by Kalign"
