from typing import Any

import click

from seqentropy.cli.command import InputFile, Summary, subcommand
from seqentropy.cli.options import alignments, common, tables
from seqentropy.cli.run import Run
from seqentropy.errors import plural
from seqentropy.io.alignments import stream_alignment
from seqentropy.io.tables import read_table
from seqentropy.io.trees import read_tree


@subcommand("model.json new_patients.csv")
@click.argument("model", type=InputFile())
@common.file
@alignments.alignment_input
@common.table_output
@tables.dialect
def command(
    run: Run,
    model: str,
    file: str,
    alphabet: str,
    input_format: str,
    dialect: dict[str, Any],
    output: str,
    format: str | None,
) -> Summary:
    """Apply a saved tree to a table or an alignment.

    An alignment must hold the tree's reference row or, if it had none, be as wide as in training.
    """
    tree = read_tree(model)
    data = (
        read_table(file, **dialect)
        if tree.sites is None
        else stream_alignment(file, alphabet, input_format)
    )
    predictions = tree.predict(data)
    run.table([predictions.to_dict()], output, format)
    return plural(len(predictions), "row"), f"predicted '{tree.target}'"
