from typing import Any

from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, tables
from seqentropy.cli.run import Run
from seqentropy.errors import plural
from seqentropy.gain.summaries import table_entropy
from seqentropy.io.tables import read_table
from seqentropy.measures.units import unit_name


@subcommand("patients.csv --ignore id")
@common.file
@tables.attributes
@common.base
@common.table_output
@tables.dialect
def command(
    run: Run,
    file: str,
    dialect: dict[str, Any],
    output: str,
    format: str | None,
    **settings: Any,
) -> Summary:
    """Measure the entropy and Gini impurity of each column of a table.

    A column of numbers also gets its differential entropy, which depends on their unit.
    """
    table = read_table(file, **dialect)
    run.table([table_entropy(table, **settings).to_dict()], output, format)
    return (
        plural(table.rows, "row"),
        plural(len(table), "column"),
        f"entropy in {unit_name(settings['base'])}",
    )
