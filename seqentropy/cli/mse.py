from typing import TypedDict

import click

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, figures, tables
from seqentropy.errors import OptionError
from seqentropy.io.outputs import Output
from seqentropy.io.series import SERIES_FORMATS
from seqentropy.measures.units import unit_name
from seqentropy.series.coarse_graining import METHODS
from seqentropy.series.mappings import MAPPINGS
from seqentropy.series.multiscale import MEASURES, MEASURES_WITH_TOLERANCE


class ReadingOptions(tables.TableDialect):
    column: tuple[str, ...]
    input_format: str


class MeasureOptions(TypedDict):
    measure: str
    method: str
    scales: str
    m: int | None
    r: float
    tolerance: float | None
    delay: int
    classes: int
    max_points: int | None
    skip_missing: bool
    mapping: str | None
    alphabet: str
    shuffles: int | None
    base: str
    threads: int | None
    scheduler: str | None


@subcommand(
    "rr.txt --plot mse.png", "subjects/*.csv --column RR --max-points 5000 --summary index.csv"
)
@common.files
@click.option(
    "--column",
    multiple=True,
    metavar="LIST|all",
    help="Columns to measure, by name or number. Needed if several hold numbers. Repeatable.",
)
@common.choice("--measure", of=MEASURES, default="sample", help="Kind of entropy")
@common.choice(
    "--method",
    of=METHODS,
    default="coarse",
    help="Use the blocks from the first point, average over all offsets of the blocks, or pool "
    "their pairs",
)
@common.option(
    "--scales", default="1-20", metavar="LIST", help="Sizes of the blocks, as 1-20 or 1,2,5."
)
@common.integer("-m", help="Length of a template.  [default: 2, or 3 for permutation entropy]")
@common.number("-r", default=0.15, help="Tolerance, in standard deviations of the series.")
@common.number("--tolerance", help="Tolerance in the series' own units, in place of -r.")
@common.integer("--delay", default=1, help="Distance between the points of a template.")
@common.integer("--classes", default=6, help="Number of amplitude classes for dispersion entropy.")
@common.integer(
    "--max-points", help="Measure only the first N points. Curves compare only at equal length."
)
@common.flag("--skip-missing", "Measure around missing values, never joining across them.")
@common.choice(
    "--mapping",
    of=MAPPINGS,
    help="Numbers for a sequence's letters.  [default: purine for DNA, hydropathy for protein]",
)
@common.integer(
    "--shuffles", help="Number of shuffles to measure as a control.  [default: 10 for sequences]"
)
@common.base_of("e")
@common.input_as(SERIES_FORMATS)
@common.table_output
@common.writes("--summary", help="Write the complexity index of each curve, which is its sum.")
@figures.figure_of("the curves")
@common.threads
@common.scheduler
@tables.dialect
def command(
    files: tuple[str, ...],
    reading: ReadingOptions,
    options: MeasureOptions,
    output: Output,
    format: str | None,
    summary: Output | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure the entropy of time series, or of sequences, at many scales.

    The defaults are PhysioNet's, in nats. An inf or NA comes with a warning that says why.
    """
    _check_usage(options)
    curves = se.multiscale_entropy(se.stream_series(files, **reading), **options)
    indices = curves.summary()
    se.write(curves, output, format=format, threads=options["threads"])
    if summary:
        se.write(indices, summary)
    if plot:
        se.write(se.plot.multiscale(curves, **figure), plot)
    lengths = " to ".join(f"{x:,}" for x in sorted({indices.points.min(), indices.points.max()}))
    return (
        f"{len(indices):,} series of {lengths} points",
        f"{curves.measure} entropy in {unit_name(curves.base)}",
    )


def _check_usage(options: MeasureOptions) -> None:
    if len(common.typed("r", "tolerance")) > 1:
        raise OptionError("Give the tolerance by -r or by --tolerance, not both.")
    if options["measure"] not in MEASURES_WITH_TOLERANCE:
        common.warn_if_typed("r", "tolerance", idle=f"on {options['measure']} entropy")
    if options["measure"] != "dispersion":
        common.warn_if_typed("classes", idle="without --measure dispersion")
