import seqentropy as se
from seqentropy.cli.command import Summary, subcommand
from seqentropy.cli.options import common, tables
from seqentropy.errors import plural
from seqentropy.io.outputs import Output


@subcommand("patients.csv --target outcome -o binned.csv")
@common.file
@tables.target
@tables.attributes
@common.flag("--cuts", "List the cuts instead of writing the table.")
@common.table_output
@tables.options
def command(
    file: str,
    target: str | None,
    attributes: tables.AttributeOptions,
    cuts: bool,
    output: Output,
    format: str | None,
    table_options: tables.TableOptions,
) -> Summary:
    """Replace a table's numbers by bins, cut by Fayyad and Irani's rule.

    A cut is kept only if it tells enough about the target. The target, text columns and ignored
    columns are written unchanged.
    """
    table = se.read_table(file, **table_options)
    found = se.discretize_table(table, target=target, **attributes)
    se.write(found if cuts else found.apply(table), output, format=format)
    numeric = plural(len(found.numeric), "numeric column")
    return plural(table.rows, "row"), numeric, plural(len(found), "cut")
