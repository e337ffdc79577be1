from typing import Any

import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.labels import labelled_data
from seqentropy.cli.options import alignments, common, figures, tables
from seqentropy.cli.run import Run
from seqentropy.errors import OptionError, plural, quoted_list
from seqentropy.gain.growing import ALGORITHMS, CRITERIA
from seqentropy.gain.trees import DecisionTree
from seqentropy.io.trees import tree_json


@subcommand(
    "patients.csv --target outcome --save model.json --plot tree.png",
    "genomes.fa --groups hosts.tsv --folds 10",
)
@common.file
@tables.target
@tables.attributes
@alignments.groups
@common.choice(
    "--algorithm",
    of=ALGORITHMS,
    default="c4.5",
    help="id3 takes no numbers or missing values, and never prunes.",
)
@common.choice("--criterion", of=CRITERIA, help="[default: ratio for c4.5, gain for id3]")
@common.flag("--no-prune", "Keep every branch that fits the training rows better.")
@common.number("--confidence", default=0.25, help="A lower one prunes more.")
@common.integer("--min-cases", default=2, help="A test needs two branches with so many rows.")
@common.integer("--folds", help="Print the accuracy of cross-validation instead of the tree.")
@alignments.numbering
@alignments.keep_end_gaps
@alignments.alignment_input
@common.table_output
@common.writes("--save", help="Save the tree as JSON, for predict.", formats=["tree"])
@figures.plot_of("the tree")
@common.threads
@tables.dialect
def command(
    run: Run,
    file: str,
    folds: int | None,
    input_format: str,
    dialect: dict[str, Any],
    output: str,
    format: str | None,
    save: str | None,
    plot: str | None,
    **source: Any,
) -> Summary:
    """Learn a decision tree, by C4.5 or ID3.

    FILE is a table with --target, or an alignment with --groups. A leaf gives its class, its
    training rows and, after a slash, those that it gets wrong.
    """
    if format and folds is None:
        raise OptionError("--format is for the table of --folds. For JSON, use --save.")
    source["prune"] = not source.pop("no_prune")
    if source["algorithm"] == "id3":
        common.warn_if_typed("confidence", "min_cases", idle="on id3, which grows a whole tree")
    elif not source["prune"]:
        common.warn_if_typed("confidence", idle="with --no-prune")
    data = labelled_data(file, input_format, dialect, source)
    tree = DecisionTree.fit(data, folds=folds, **source)
    if tree.validation is None:
        run.text(f"{tree}\n", output)
    else:
        run.table([tree.validation.to_dict()], output, format)
    if save:
        run.text(tree_json(tree), save)
    if plot:
        run.figure(se.plot.tree(tree), plot)
    size = "one leaf" if tree.leaves == 1 else f"{tree.leaves:,} leaves"
    return plural(tree.rows, "row"), f"classes {quoted_list(tree.classes, 5)}", size
