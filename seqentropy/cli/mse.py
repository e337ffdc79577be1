from typing import TypedDict

import click

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, figures, tables
from seqentropy.errors import OptionError, plural
from seqentropy.io.outputs import Output
from seqentropy.io.series import SERIES_FORMATS
from seqentropy.series.coarse_graining import METHODS
from seqentropy.series.mappings import MAPPINGS
from seqentropy.series.multiscale import MEASURES


class ReadingOptions(tables.TableDialect):
    column: tuple[str, ...]
    ignore: tuple[str, ...]
    beats: str | None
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
    start: int
    valid: str | None
    max_points: int | None
    epoch: str | None
    keep_outliers: bool
    normalize: bool
    skip_missing: bool
    mapping: str | None
    alphabet: str
    shuffles: int | None
    base: str
    threads: int | None
    scheduler: str | None


@subcommand(
    "rr.txt --plot mse.png",
    "rr/*.txt --valid 0.3-2 --max-points 5000 --groups groups.tsv --compare tests.tsv",
    "night.edf --column Fp1,Cz --epoch 30s --plot night.png",
)
@common.files
@click.option(
    "--column",
    multiple=True,
    metavar="LIST|all",
    help="Columns or channels to measure, as Fp1,Cz or 3-6. Needed if there are several.",
)
@click.option("--ignore", multiple=True, metavar="LIST", help="Columns or channels to leave out.")
@common.option(
    "--beats",
    metavar="EXT",
    help="Measure the intervals between normal beats in this annotation file of a WFDB record.",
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
@common.integer("--start", default=0, help="Skip this many points at the start of each series.")
@common.option(
    "--valid",
    metavar="LOW-HIGH",
    help="Drop the values outside this range and join the rest, as is usual for beat intervals.",
)
@common.flag("--keep-outliers", "Measure a series even if a few outliers set its tolerance.")
@common.integer(
    "--max-points", help="Measure only the first N points. Curves compare only at equal length."
)
@common.option(
    "--epoch", metavar="N|Ns", help="Measure each stretch of N points, or of N seconds, apart."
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
@common.flag("--normalize", "Divide permutation or dispersion entropy by its greatest value.")
@common.input_file("--groups", help="Table of the files' names and their groups.")
@tables.target
@common.option(
    "--id-column", metavar="COLUMN", help="Column of --groups that names the files.  [default: 1]"
)
@common.input_as(SERIES_FORMATS)
@common.table_output
@common.output_file("--summary", help="Write the complexity index of each curve, which is its sum.")
@common.output_file("--compare", help="Write the groups' means, and a test at each scale.")
@figures.plot("the curves")
@common.threads
@common.scheduler
@tables.dialect
def command(
    files: tuple[str, ...],
    reading: ReadingOptions,
    options: MeasureOptions,
    groups: str | None,
    target: str | None,
    id_column: str | None,
    output: Output,
    format: str | None,
    summary: Output | None,
    compare: Output | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Measure the entropy of time series, or of sequences, at many scales.

    The defaults are PhysioNet's, in nats. An inf or NA comes with a warning that says why.
    """
    if len(common.given_flags("r", "tolerance")) > 1:
        raise OptionError("Give the tolerance by -r or by --tolerance, not both.")
    if compare and not groups:
        raise OptionError("--compare needs --groups, to say which files belong together.")
    if not groups:
        common.warn_unused("target", "id_column", when="without --groups")
    curves = se.multiscale_entropy(
        se.stream_series(files, **reading),
        groups=se.read_groups(groups, target, id_column=id_column) if groups else None,
        strict=True,
        **options,
    )
    indices = curves.summary()
    se.write(curves, output, format=format, threads=options["threads"])
    if summary:
        se.write(indices, summary)
    if compare:
        se.write(se.compare_groups(curves), compare)
    if plot:
        se.write(se.plot.multiscale(curves, **figure), plot)
    return _summary(curves, indices)


def _summary(curves: "se.Curve", indices: "se.ComplexityIndices") -> Summary:
    lengths = " to ".join(f"{x:,}" for x in sorted({indices.points.min(), indices.points.max()}))
    if indices.epoch is None:
        parts = [f"{len(indices):,} series of {lengths} points"]
    else:
        series = (indices.epoch == 1).sum()
        parts = [f"{plural(len(indices), 'epoch')} of {lengths} points in {series:,} series"]
    if curves.incomplete_epochs:
        parts.append(f"{plural(curves.incomplete_epochs, 'incomplete last epoch')} left out")
    if curves.invalid_points:
        parts.append(f"{plural(curves.invalid_points, 'value')} outside --valid dropped")
    unit = ", normalized" if curves.normalized else f" in {curves.unit}"
    return (*parts, f"{curves.measure} entropy{unit}")
