from typing import Any

from seqentropy.cli import options
from seqentropy.cli.run import Run, Summary, subcommand
from seqentropy.errors import plural
from seqentropy.gain.bins import discretize_table
from seqentropy.io.tables import read_table


@subcommand("patients.csv --target outcome -o binned.csv")
@options.file
@options.target
@options.attributes
@options.flag("--cuts", "List the cuts instead.")
@options.table_output
@options.dialect
def command(
    run: Run,
    file: str,
    cuts: bool,
    dialect: dict[str, Any],
    output: str,
    output_format: str | None,
    **settings: Any,
) -> Summary:
    """Replace a table's numbers by bins, cut by Fayyad and Irani's rule.

    A cut is kept only if it tells enough about the target to pay for itself. The target, text
    columns and ignored columns pass unchanged.
    """
    table = read_table(file, **dialect)
    found = discretize_table(table, **settings)
    run.table(
        [found.to_dict() if cuts else found.apply(table)],
        output,
        output_format,
        in_full=["cut"] if cuts else [],
    )
    return (
        plural(table.rows, "row"),
        plural(len(found.numeric), "numeric column"),
        plural(len(found), "cut"),
    )
