from typing import Any

from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, tables
from seqentropy.cli.run import Run
from seqentropy.errors import plural
from seqentropy.gain.bins import discretize_table
from seqentropy.io.tables import read_table


@subcommand("patients.csv --target outcome -o binned.csv")
@common.file
@tables.target
@tables.attributes
@common.flag("--cuts", "List the cuts instead.")
@common.table_output
@tables.dialect
def command(
    run: Run,
    file: str,
    cuts: bool,
    dialect: dict[str, Any],
    output: str,
    format: str | None,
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
        format,
        in_full=["cut"] if cuts else [],
    )
    return (
        plural(table.rows, "row"),
        plural(len(found.numeric), "numeric column"),
        plural(len(found), "cut"),
    )
