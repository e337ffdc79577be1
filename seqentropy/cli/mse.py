import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

import click
import numpy as np

import seqentropy as se
from seqentropy._support.arrays import text_array
from seqentropy._support.cluster import for_each_file
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, figures, tables
from seqentropy.cli.run import Run
from seqentropy.errors import OptionError, warn
from seqentropy.io.series import SERIES_FORMATS, series_in
from seqentropy.io.streams import StrPath
from seqentropy.io.tables import dialect_of
from seqentropy.measures.units import unit_name
from seqentropy.results import Columns
from seqentropy.series.estimates import MEASURES
from seqentropy.series.methods import METHODS
from seqentropy.series.multiscale import Curve, Multiscale
from seqentropy.series.samples import MAPPINGS
from seqentropy.series.scales import parse_scales


@subcommand(
    "rr.txt --plot mse.png", "subjects/*.csv --column RR --max-points 5000 --summary index.csv"
)
@common.files
@click.option(
    "--column",
    multiple=True,
    metavar="NAME|N|all",
    help="Needed if several hold numbers. Repeatable.",
)
@common.choice("--measure", of=MEASURES, default="sample", help="Which entropy")
@common.choice(
    "--method",
    of=METHODS,
    default="coarse",
    help="composite averages over the blocks' offsets, and refined pools their pairs.",
)
@common.option("--scales", default="1-20", metavar="LIST", help="Block sizes, as 1-20 or 1,2,5.")
@common.integer("-m", help="A template's length.  [default: 2, or 3 for the permutation measures]")
@common.number("-r", default=0.15, help="The tolerance, in standard deviations at scale 1.")
@common.number("--tolerance", help="The tolerance in the series' own units, in place of -r.")
@common.integer("--delay", default=1, help="The distance between a template's points.")
@common.integer("--classes", default=6, help="Of dispersion entropy.")
@common.integer(
    "--max-points", help="Take the first N of each series: curves compare only at equal length."
)
@common.flag("--skip-missing", "Measure around missing values, never joining across them.")
@common.choice(
    "--mapping",
    of=MAPPINGS,
    help="Letters to numbers.  [default: purine for DNA, hydropathy for protein]",
)
@common.integer(
    "--shuffles", help="Seeded shuffles as a control.  [default: 10 for sequences, else 0]"
)
@common.base_of("e")
@common.input_as(SERIES_FORMATS)
@common.table_output
@common.writes("--summary", help="Also write each series' complexity index: the sum of its curve.")
@figures.plot_of("the curves")
@common.threads
@common.scheduler
@tables.dialect
def command(
    run: Run, files: tuple[str, ...], summary: str | None, plot: str | None, **given: Any
) -> Summary:
    """Measure the entropy of time series, or of sequences, at many scales.

    The defaults are PhysioNet's, in nats. An inf or NA comes with a warning that says why.
    """
    if len(common.typed("r", "tolerance")) > 1:
        raise OptionError("Give the tolerance by -r or by --tolerance, not both.")
    if not MEASURES[given["measure"]].has_tolerance:
        common.warn_if_typed("r", "tolerance", idle=f"on {given['measure']} entropy")
    if given["measure"] != "dispersion":
        common.warn_if_typed("classes", idle="without --measure dispersion")
    given["scales"] = parse_scales(given["scales"])
    multiscale = Multiscale(
        **{field.name: given[field.name] for field in dataclasses.fields(Multiscale)}
    )
    reading = (
        given["column"],
        dialect_of(**given["dialect"]),
        given["input_format"],
        given["alphabet"],
        given["mapping"],
    )
    curves = list(
        for_each_file(functools.partial(_curves, multiscale, reading), files, given["scheduler"])
    )
    if (
        given["max_points"] is None
        and len({x.length for x in curves if x.shuffled_mean is None}) > 1
    ):
        shortest = min(curve.length for curve in curves)
        warn(f"curves compare only at equal length, which --max-points {shortest} would give.")
    controlled = any(curve.shuffled_mean is not None for curve in curves)
    run.table(
        [Curve.joined(map(_with_control, curves) if controlled else curves).to_dict()],
        given["output"],
        given["format"],
    )
    if summary:
        run.table([_indexes(curves)], summary)
    if plot:
        run.figure(se.plot.multiscale(curves), plot)
    lengths = " to ".join(
        f"{x:,}" for x in sorted({min(x.length for x in curves), max(x.length for x in curves)})
    )
    return (
        f"{len(curves):,} series of {lengths} points",
        f"{multiscale.measure} entropy in {unit_name(multiscale.base)}",
    )


def _curves(multiscale: Multiscale, reading: tuple[Any, ...], file: StrPath) -> Iterator[Curve]:
    return map(multiscale.curve, series_in(file, *reading))


def _with_control(curve: Curve) -> Curve:
    """Beside a sequence, a plain series needs the control's columns too."""
    blank = np.full(len(curve), np.nan)
    return (
        curve
        if curve.shuffled_mean is not None
        else dataclasses.replace(curve, shuffled_mean=blank, shuffled_sd=blank)
    )


def _indexes(curves: list[Curve]) -> Columns:
    return {
        "series": text_array(curve.series[0] for curve in curves),
        "points": np.array([curve.length for curve in curves]),
        "complexity_index": np.array([curve.complexity_index for curve in curves]),
        "file": text_array(curve.file[0] for curve in curves),
    }
