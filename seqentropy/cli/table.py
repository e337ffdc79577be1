import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, tables
from seqentropy.errors import plural
from seqentropy.io.outputs import Output
from seqentropy.measures.units import Base, unit_name


@subcommand("patients.csv --ignore id")
@common.file
@tables.attributes
@common.base
@common.table_output
@tables.options
def command(
    file: str,
    attributes: tables.AttributeOptions,
    base: Base,
    output: Output,
    format: str | None,
    table_options: tables.TableOptions,
) -> Summary:
    """Measure the entropy and Gini impurity of each column of a table.

    A column of numbers also gets its differential entropy, which depends on their unit.
    """
    table = se.read_table(file, **table_options)
    se.write(se.table_entropy(table, base=base, **attributes), output, format=format)
    return plural(table.rows, "row"), plural(len(table), "column"), f"entropy in {unit_name(base)}"
