from typing import Any

from seqentropy.cli import options
from seqentropy.cli.run import Run, Summary, subcommand
from seqentropy.errors import plural
from seqentropy.gain.summaries import table_entropy
from seqentropy.io.tables import read_table
from seqentropy.measures.units import unit_name


@subcommand("patients.csv --ignore id")
@options.file
@options.attributes
@options.base
@options.table_output
@options.dialect
def command(
    run: Run,
    file: str,
    dialect: dict[str, Any],
    output: str,
    output_format: str | None,
    **settings: Any,
) -> Summary:
    """Measure the entropy and Gini impurity of each column of a table.

    A column of numbers also gets its differential entropy, which depends on their unit.
    """
    table = read_table(file, **dialect)
    run.table([table_entropy(table, **settings).to_dict()], output, output_format)
    return (
        plural(table.rows, "row"),
        plural(len(table), "column"),
        f"entropy in {unit_name(settings['base'])}",
    )
