from typing import TypedDict

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, figures, sequences
from seqentropy.cli.summaries import RecordSummary
from seqentropy.io.outputs import Output
from seqentropy.measures.units import unit_name


class _Settings(TypedDict):
    k: int
    flank: int
    pool: bool
    estimator: str
    base: str
    threads: int | None
    scheduler: str | None


@subcommand(
    "genome.fa.gz -k 2",
    "genome.fa --region variants.vcf --flank 50",
    "proteins.faa --background blosum62 --plot entropy.png",
)
@common.files
@sequences.k
@sequences.regions
@common.flag("--pool", "Give one row for each file, from all its records together.")
@common.estimator
@common.background
@common.base
@sequences.sequence_input
@common.table_output
@figures.plot("the distribution over records")
@common.threads
@common.scheduler
def command(
    files: tuple[str, ...],
    region: tuple[str, ...],
    background: str | None,
    settings: _Settings,
    source: common.InputOptions,
    output: Output,
    format: str | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure the entropy of each record.

    Case is ignored and U is T. K-mers that hold N, a gap or any other non-residue are skipped.
    """
    records, overview = RecordSummary("region" if region else "record"), se.TableOverview()

    def counted(table: se.SequenceTable) -> se.SequenceTable:
        if len(table):
            count = len(table) if table.pooled is None else int(table.pooled.sum())
            records.add(table.alphabet[0], count, int(table.length.sum()))
        return overview.add(table) if plot else table

    tables = se.stream_sequence_table(
        [se.read_sequences(file, **source) for file in files],
        region=se.read_regions(region) if region else None,
        background=common.read_background(background, source["alphabet"]),
        **settings,
    )
    se.write(map(counted, tables), output, format=format, threads=settings["threads"])
    if plot:
        se.write(se.plot.distribution(overview, **figure), plot)
    return records, f"entropy in {unit_name(settings['base'])}"
