from typing import TypedDict

import click

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import alignments, common, figures, labelled, tables
from seqentropy.errors import OptionError
from seqentropy.gain.growing import ALGORITHMS, CRITERIA
from seqentropy.io.outputs import Output
from seqentropy.results import TABLE_FORMATS


class _TreeOptions(TypedDict):
    algorithm: str
    criterion: str | None
    prune: bool
    confidence: float
    min_cases: int
    folds: int | None


@subcommand(
    "patients.csv --target outcome --save model.json --plot tree.png",
    "genomes.fa --groups hosts.tsv --folds 10",
)
@common.file
@labelled.options
@common.choice(
    "--algorithm",
    of=ALGORITHMS,
    default="c4.5",
    help="Algorithm that grows the tree. id3 takes no numbers or missing values, and never prunes.",
)
@common.choice(
    "--criterion",
    of=CRITERIA,
    help="How to choose a split.  [default: ratio for c4.5, gain for id3]",
)
@click.option(
    "--no-prune",
    "prune",
    flag_value=False,
    default=True,
    help="Keep every branch that fits the training rows better.",
)
@common.number(
    "--confidence", default=0.25, help="Confidence level of pruning. A lower one prunes more."
)
@common.integer("--min-cases", default=2, help="A test needs two branches with this many rows.")
@common.integer("--folds", help="Print the accuracy of cross-validation instead of the tree.")
@common.flag("--entropy", "Print each node's entropy and each split's gain, in bits.")
@common.output_as("text", *TABLE_FORMATS)
@common.output_file("--save", help="Save the tree as JSON, for predict.", formats=["tree"])
@figures.plot("the tree")
@common.threads
def command(
    file: str,
    source: common.InputOptions,
    selection: alignments.Selection,
    grouping: alignments.Grouping,
    table: tables.TableOptions,
    ignore: tuple[str, ...],
    fit: _TreeOptions,
    entropy: bool,
    output: Output,
    format: str | None,
    save: Output | None,
    plot: Output | None,
    figure: figures.FigureOptions,
) -> Summary:
    """Learn a decision tree, by C4.5 or ID3.

    FILE is a table with --target, or an alignment with --groups or --name-field. A leaf gives its
    class, its training rows and, after a slash, those that it gets wrong.
    """
    if format in TABLE_FORMATS and fit["folds"] is None:
        raise OptionError("--format is for the table of --folds. For JSON, use --save.")
    if fit["algorithm"] == "id3":
        common.warn_unused("confidence", "min_cases", when="on id3, which grows a whole tree")
    elif not fit["prune"]:
        common.warn_unused("confidence", when="with --no-prune")
    if fit["folds"] is not None:
        common.warn_unused("entropy", when="with --folds, which prints no tree")
    data, options = labelled.read_labelled(file, source, selection, grouping, table)
    tree = se.DecisionTree.fit(data, ignore=ignore, **fit, **options)
    printed = tree.with_entropy() if entropy else tree
    se.write(printed if tree.validation is None else tree.validation, output, format=format)
    if save:
        se.write(tree, save, format="tree")
    if plot:
        se.write(se.plot.tree(tree, **figure), plot)
    size = "one leaf" if tree.leaves == 1 else f"{tree.leaves:,} leaves"
    return *labelled.summary(tree), size
