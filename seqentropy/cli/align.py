import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common
from seqentropy.errors import plural
from seqentropy.io.formats import SEQUENCE_FORMATS
from seqentropy.io.outputs import Output


@subcommand("family.fa -o family.sto", "family.fa | seqentropy columns --plot family.png")
@common.file
@common.output_as("fasta", "clustal", "phylip", "stockholm", "nexus")
@common.input_as(SEQUENCE_FORMATS)
@common.threads
def command(
    file: str,
    output: Output,
    format: str | None,
    alphabet: str,
    input_format: str,
    threads: int | None,
) -> Summary:
    """Align homologous genes or proteins with Kalign.

    The sequences keep their order, names and case. The limit is 10,000 sequences of 10,000
    letters, and fewer if they are long. For genomes, use Nextclade or MAFFT.
    """
    sequences = se.read_sequences(file, alphabet=alphabet, input_format=input_format)
    alignment = se.align(sequences, threads=threads)
    se.write(alignment, output, format=format)
    rows = plural(len(alignment), f"{alignment.alphabet.molecule} sequence")
    return f"{rows}, {plural(alignment.width, 'column')}", "aligned by Kalign"
