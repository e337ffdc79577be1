import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import seqentropy as se
from seqentropy._support.cluster import for_each_file
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.inputs import background_of, regions_of
from seqentropy.cli.options import common, figures, sequences
from seqentropy.cli.run import Run
from seqentropy.cli.summaries import Tally
from seqentropy.io.sequences import read_batches
from seqentropy.io.streams import StrPath, source_name
from seqentropy.measures.units import unit_name
from seqentropy.results import Columns
from seqentropy.sequence.entropy import Composition, SequenceTable
from seqentropy.sequence.overviews import Distribution
from seqentropy.sequence.regions import Regions


@subcommand("genome.fa.gz -k 2", "proteins.faa --background blosum62 --plot entropy.png")
@common.files
@sequences.k
@sequences.region
@common.flag("--pool", "Give one row for each file.")
@common.estimator
@common.background
@common.base
@sequences.sequence_input
@common.table_output
@figures.plot_of("the distribution over records")
@common.threads
@common.scheduler
def command(run: Run, files: tuple[str, ...], plot: str | None, **given: Any) -> Summary:
    """Measure the entropy of each record.

    Case is ignored, U is T, and words that hold N, a gap or any other non-residue are skipped.
    """
    background = background_of(given["background"], given["k"], given["alphabet"])
    composition = Composition(
        given["k"], given["base"], given["estimator"], background, given["threads"]
    )
    regions, total, distribution = regions_of(given["region"]), Tally(), Distribution()
    job = functools.partial(
        _measure, composition, regions, given["pool"], given["alphabet"], given["input_format"]
    )

    def blocks() -> Iterator[Columns]:
        found: set[int] = set()
        for item in for_each_file(job, files, given["scheduler"]):
            if isinstance(item, _Ending):
                total.include(item.tally)
                found |= item.regions_found
            else:
                yield (distribution.add(item) if plot else item).to_dict()
        regions.require_found(found, source_name(files[0]) if len(files) == 1 else "")

    run.table(blocks(), given["output"], given["format"])
    if plot:
        run.figure(se.plot.distribution(distribution), plot)
    return total, f"entropy in {unit_name(composition.base)}"


class _Ending(NamedTuple):
    tally: Tally
    regions_found: set[int]


def _measure(
    composition: Composition,
    regions: Regions,
    pool: bool,
    alphabet: str,
    input_format: str,
    file: StrPath,
) -> Iterator[SequenceTable | _Ending]:
    ending = _Ending(Tally(), set())
    batches = map(ending.tally.add, read_batches(file, alphabet, input_format))
    yield from composition.tables(batches, regions, ending.regions_found, pool=pool)
    yield ending
