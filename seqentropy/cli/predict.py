import click

import seqentropy as se
from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import alignments, common, tables
from seqentropy.errors import plural
from seqentropy.io.outputs import Output


@subcommand("model.json new_patients.csv")
@click.argument("model", type=InputFile())
@common.file
@alignments.alignment_input
@common.table_output
@tables.dialect
def command(
    model: str,
    file: str,
    source: common.InputOptions,
    dialect: tables.TableDialect,
    output: Output,
    format: str | None,
) -> Summary:
    """Apply a saved tree to a table or an alignment.

    An alignment must hold the tree's reference row or else be as wide as in training. A tree
    that was trained with --gene translates that gene of the new genomes by itself.
    """
    tree = se.read_tree(model)
    if tree.sites is None:
        common.warn_unused(*source, when="on a table")
        predictions = tree.predict(se.read_table(file, **dialect))
    else:
        common.warn_unused(*dialect, when="on an alignment")
        predictions = tree.predict(se.open_alignments(file, **source))
    se.write(predictions, output, format=format)
    return plural(len(predictions), "row"), f"predicted '{tree.target}'"
